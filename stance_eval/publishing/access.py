"""Whether a token may write every repo of a push. Otherwise one might land and the next be refused."""

from collections.abc import Mapping, Sequence
from typing import Any

from dataset_script.errors import StanceEvalError

from .staging import Staged

WRITE = "repo.write"  # the permission of a fine-grained token


def check_access(account: Mapping[str, Any], namespace: str, repos: Sequence[Staged]) -> None:
    """`account` is the answer to `whoami`."""
    token = account.get("auth", {}).get("accessToken") or {}
    if token.get("role") == "read":
        raise StanceEvalError("The token is read-only. Make one with write access in the Hub's settings.")
    roles = {org["name"]: org.get("roleInOrg") for org in account.get("orgs", ())}
    if token.get("role") == "fineGrained":
        scopes = [
            own["entity"] for own in token.get("fineGrained", {}).get("scoped", ()) if WRITE in own["permissions"]
        ]
        granted = {(own["type"], own.get("name", "").lower()) for own in scopes}
        for staged in repos:
            if granted.isdisjoint(
                [("user", owner := namespace.lower()), ("org", owner), (staged.kind, staged.repo.lower())]
            ):
                raise StanceEvalError(
                    f"The token is fine-grained, and may not write to {staged.repo}. In the Hub's settings, give it "
                    f"write access to the repos of {namespace}."
                )
        if namespace.lower() not in map(str.lower, roles):  # such a token may not see its user's organisations
            return
    writable = [account["name"], *(name for name, role in roles.items() if role not in ("read", "no_access"))]
    if namespace.lower() not in map(str.lower, writable):
        raise StanceEvalError(f"The token can write to {', '.join(writable)}, but not to {namespace}.")
