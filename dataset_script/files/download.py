"""Download a file whose checksum is known, with patience for a busy host and none for a network that is not there."""

import os
import ssl
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from ..progress import note
from .cache import file_digest
from .in_use import patiently

TIMEOUT = (4, 20)  # seconds to connect, and between bytes
TRIES = 3
PAUSE = 1.0  # seconds before the second try, and doubled for each one more
LONGEST_WAIT = 300  # seconds in all for one file, however often its host asks


class Failure(NamedTuple):
    cause: str
    may_pass: bool = False
    spoils_host: int = 0  # so many files in a row that fail in this way mean that the others would too
    asked_wait: float | None = None


@dataclass
class Downloader:
    given_up: dict[str, str] = field(default_factory=dict)  # host -> why
    _in_a_row: Counter[str] = field(default_factory=Counter)

    def has_given_up(self, address: str) -> bool:
        return urlsplit(address).netloc in self.given_up

    def get(self, address: str, checksum: str, path: Path) -> str | None:
        """Put the file at `path`, or say why not."""
        if (host := urlsplit(address).netloc) in self.given_up:
            return self.given_up[host]
        failure = _with_retries(address, checksum, path)
        self._in_a_row[host] = self._in_a_row[host] + 1 if failure and failure.spoils_host else 0
        if failure and 0 < failure.spoils_host <= self._in_a_row[host]:
            self.given_up[host] = failure.cause
        return failure.cause if failure else None


def _with_retries(address: str, checksum: str, path: Path) -> Failure | None:
    waited = 0.0
    for tries in count(1):
        failure = _once(address, checksum, path)
        if not failure or not failure.may_pass or (tries >= TRIES and failure.asked_wait is None):
            break
        pause = max(failure.asked_wait or 0, PAUSE * 2 ** (tries - 1))
        if (waited := waited + pause) > LONGEST_WAIT:
            return failure._replace(cause=f"{failure.cause}; try again in {pause / 60:.0f} min", spoils_host=1)
        if failure.spoils_host != 1 or failure.asked_wait is not None:  # no network is told once, at the end
            note(f"{failure.cause}. Trying again in {pause:.0f} s")
        time.sleep(pause)
    return failure


def _once(address: str, checksum: str, path: Path) -> Failure | None:
    import requests

    host, draft = urlsplit(address).netloc, path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with requests.get(address, stream=True, timeout=TIMEOUT) as response:
            if not response.ok:
                return _refusal(host, response.status_code, response.headers.get("Retry-After"))
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:  # unlike a temporary file, it gets the user's usual permissions
                file.writelines(response.iter_content(2**16))
        if file_digest(draft) != checksum:
            return Failure(f"{host} sent a file with the wrong checksum")
        patiently(lambda: draft.replace(path), path)
    except requests.RequestException as error:
        return _fault(host, error)
    except OSError as error:  # a full disk, or a bundle of certificates that is not there
        return Failure(str(error))
    finally:
        draft.unlink(missing_ok=True)
    return None


def _fault(host: str, error: OSError) -> Failure:
    import requests

    if isinstance(error, requests.TooManyRedirects):
        return Failure(f"{host} redirects in a circle")
    if (request := getattr(error, "request", None)) and (last := urlsplit(request.url).netloc) != host:
        return Failure(f"{host} redirects to {last}, which fails ({tls_fault(error) or type(error).__name__})", True)
    if fault := tls_fault(error):
        advice = "; behind a proxy that inspects traffic, name its certificate in REQUESTS_CA_BUNDLE"
        return Failure(f"no secure connection to {host} ({fault}){advice * ('certificate' in fault)}", spoils_host=1)
    if isinstance(error, requests.exceptions.ProxyError):
        return Failure(f"the proxy does not connect to {host}", True, 1)
    if not isinstance(error, requests.ConnectTimeout) and any(isinstance(own, TimeoutError) for own in _causes(error)):
        return Failure(f"{host} stalled", True, 2)
    if isinstance(error, requests.ConnectionError) and "Connection aborted" not in str(error):
        return Failure(f"cannot reach {host}", True, 1)
    return Failure(f"{host} broke off the download", True)


def _refusal(host: str, status: int, retry_after: str | None) -> Failure:
    from requests.adapters import Retry

    try:
        wait = Retry().parse_retry_after(retry_after) if retry_after else None
    except Exception:  # urllib3 has a class of its own for a header that is neither a number nor a date
        wait = None
    if status == 429 or (status == 403 and wait is not None):  # GitHub uses both
        return Failure(f"{host} is limiting requests", True, 1, wait or 0)
    return Failure(f"{host} answered {status}", status >= 500, 2 * (status >= 500), wait if status >= 500 else None)


def _causes(error: BaseException | None) -> list[BaseException]:
    return [error, *_causes(error.__cause__ or error.__context__)] if error else []


def tls_fault(error: BaseException) -> str | None:
    """What was wrong, if any library's error stems from TLS. A connection that is merely cut does not count."""
    for own in _causes(error):
        if isinstance(own, ssl.SSLError) and not isinstance(own, ssl.SSLEOFError):
            return getattr(own, "verify_message", None) or getattr(own, "reason", None) or str(own)
    return None
