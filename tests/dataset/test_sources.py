import hashlib
import os
import re
import socket
import ssl
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme

import stance_eval
from dataset_script.corpora import sources
from dataset_script.errors import StanceEvalError
from dataset_script.files import download
from dataset_script.text.embeddings import embed

from ..conftest import run

BODY = b"id,label\n" * 1000


class Mirror(BaseHTTPRequestHandler):
    """An address such as /429:7,stall,good names what happens on each visit. The last goes on happening."""

    def do_GET(self):
        self.server.asked.append(name := self.path.strip("/"))
        turns = name.partition("?")[0].split(",")
        kind, _, wait = turns[min(self.server.asked.count(name), len(turns)) - 1].partition(":")
        if kind == "silent":
            self.rfile.read()  # until the client gives up
            return
        self.send_response(int(kind) if kind.isdigit() else 404 if kind == "gone" else 200)
        self.send_header("Content-Length", len(BODY))
        if wait:
            self.send_header("Retry-After", formatdate(time.time() + 100, usegmt=True) if wait == "date" else wait)
        self.end_headers()
        self.wfile.write({"truncated": BODY[:100], "stall": BODY[:100], "corrupt": BODY.upper()}.get(kind, BODY))
        if kind == "stall":
            self.rfile.read()

    def log_message(self, *_):
        pass


@pytest.fixture
def closed_port():
    with socket.socket() as held:  # bound and not listening, so that a connection is refused
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=(slept := []).append))
    return slept


@pytest.fixture
def mirrors(tmp_path, monkeypatch, closed_port, pauses):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
    server.asked = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def table(files, authority=None):
        if authority:
            authority.issue_cert("127.0.0.1").configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        lines = ["file\tsha256\turl"]
        for name, kinds in files.items():
            for kind in kinds:
                host = (
                    closed_port if kind == "down" else f"http{'s' * bool(authority)}://127.0.0.1:{server.server_port}"
                )
                lines.append(f"{name}\t{hashlib.sha256(BODY).hexdigest()}\t{host}/{kind}")
        (tmp_path / "table.tsv").write_text("\n".join(lines))
        monkeypatch.setattr(sources, "TABLE", tmp_path / "table.tsv")
        return server.asked

    yield table
    server.shutdown()
    server.server_close()


def test_mirrors_are_tried_in_order_and_the_file_is_cached(mirrors, tmp_path, monkeypatch):
    monkeypatch.delenv("STANCE_EVAL_SOURCES")
    monkeypatch.setenv("STANCE_EVAL_CACHE", str(tmp_path / "cache"))
    asked = mirrors({"waterloo/a": ["down", "gone", "truncated", "corrupt", "good", "spare"]})
    for _ in range(2):
        path = sources.Sources.at().files("waterloo")["waterloo/a"]
        assert (path.read_bytes(), asked) == (BODY, ["gone", *["truncated"] * 3, "corrupt", "good"])
    path.write_bytes(b"damaged in the cache")
    assert sources.Sources.at().files("waterloo")["waterloo/a"].read_bytes() == BODY


def test_fetch_lists_every_failure_and_keeps_the_rest(mirrors, tmp_path, cli):
    mirrors({"mpchi/a": ["truncated"], "mpchi/b": ["corrupt"], "mpchi/c": ["down"], "waterloo/d": ["good"]})
    message = cli("fetch", "mpchi", "waterloo", "--out", tmp_path / "out", fails=True)
    for name, cause in (("a", "broke off"), ("b", "wrong checksum"), ("c", "cannot reach")):
        assert cause in next(line for line in message.splitlines() if str(tmp_path / "out/mpchi" / name) in line)
    assert message.count("get it from http://127.0.0.1") == 3
    assert [path.name for path in (tmp_path / "out").rglob("*") if path.is_file()] == ["d"]


@pytest.mark.parametrize(
    ("turns", "waits"),
    [
        ("429:7,good", [7]),
        ("403:7,429:7,429:7,429:9,good", [7, 7, 7, 9]),
        ("429:date,good", [pytest.approx(100, abs=30)]),
        ("429,429:soon,good", [1, 2]),
        ("503,truncated,good", [1, 2]),
        ("stall,silent,good", [1, 2]),
    ],
)
def test_a_passing_fault_is_waited_out(mirrors, pauses, tmp_path, monkeypatch, turns, waits):
    monkeypatch.setattr(download, "TIMEOUT", (4, 0.3))
    mirrors({"mpchi/a": [turns]})
    assert stance_eval.fetch("mpchi", out=tmp_path / "out")[0].read_bytes() == BODY
    assert pauses == waits


@pytest.mark.parametrize(("turns", "advice"), [("429:3600", "try again in 60 min"), ("429", "limiting requests")])
def test_a_host_that_keeps_refusing_is_left_in_peace(mirrors, pauses, tmp_path, cli, turns, advice):
    asked = mirrors({"mpchi/a": [turns], "mpchi/b": ["good"]})
    assert advice in cli("fetch", "mpchi", "--out", tmp_path, fails=True)
    assert "good" not in asked and sum(pauses) <= download.LONGEST_WAIT


def test_a_stalled_file_spares_its_hosts_others(mirrors, tmp_path, monkeypatch, cli):
    monkeypatch.setattr(download, "TIMEOUT", (4, 0.3))
    mirrors({"mpchi/a": ["stall"], "mpchi/b": ["good"]})
    assert "stalled" in cli("fetch", "mpchi", "--out", tmp_path / "out", fails=True)
    assert [path.name for path in (tmp_path / "out/mpchi").iterdir()] == ["b"]


def test_an_untrusted_certificate_is_named_and_the_advice_works(mirrors, tmp_path, monkeypatch, cli):
    mirrors({"mpchi/a": ["good"]}, authority := trustme.CA())
    message = cli("fetch", "mpchi", "--out", tmp_path / "out", fails=True)
    assert "issuer certificate" in message and "REQUESTS_CA_BUNDLE" in message and "cannot reach" not in message
    authority.cert_pem.write_to_path(tmp_path / "proxy.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "proxy.pem"))
    assert "1 files are ready" in cli("fetch", "mpchi", "--out", tmp_path / "out")


def test_a_table_of_your_own(mirrors, tmp_path):
    mirrors({"mine/a": ["good"]})
    table, checksum = tmp_path / "table.tsv", hashlib.sha256(BODY).hexdigest()
    table.write_text(table.read_text().replace(checksum, checksum.upper()))
    assert sources.Sources(tmp_path, True).files("mine", str(table))["mine/a"].read_bytes() == BODY
    with pytest.raises(StanceEvalError, match="no file whose name begins with other/"):
        sources.Sources(tmp_path, True).files("other", table)


def test_fetched_files_have_the_usual_permissions(mirrors, tmp_path):
    mirrors({"mpchi/a": ["good"]})
    before = os.umask(0o002)
    try:
        (tmp_path / "usual").touch()
        assert stance_eval.fetch("mpchi", out=tmp_path)[0].stat().st_mode == (tmp_path / "usual").stat().st_mode
    finally:
        os.umask(before)


@pytest.mark.parametrize("command", ["build", "fetch"])
def test_no_network_is_one_short_message(mirrors, tmp_path, monkeypatch, cli, command):
    monkeypatch.delenv("STANCE_EVAL_SOURCES")
    mirrors({f"{corpus}/{number}": ["down"] for corpus in ("mpchi", "waterloo") for number in range(10)})
    message = cli(command, "mpchi", "waterloo", "--out", tmp_path / "out", fails=True)
    assert len(message.splitlines()) == 5 and "mpchi, waterloo" in message and "20 files: cannot reach" in message
    listing = Path(re.search(r"are in (.*)", message)[1]).read_text("utf-8")
    assert listing.count("/down\t") == 20


@pytest.mark.slow
def test_a_sources_folder_is_checked_and_one_bad_corpus_spares_the_others(made_up_sources, tmp_path, cli):
    path = made_up_sources / "climate/final_data_share.csv"
    path.write_text("edited")
    message = cli("build", "climate", "sample", "--sources", made_up_sources, "--out", tmp_path / "out", fails=True)
    assert f"{path}: wrong checksum" in message
    assert path.read_text() == "edited" and (tmp_path / "out/sample/fold0/train.parquet").exists()


@pytest.mark.slow
def test_the_model_can_be_carried_to_a_machine_without_a_network(tmp_path, closed_port):
    offline = {"HF_ENDPOINT": closed_port, "STANCE_EVAL_CACHE": str(tmp_path / "cache")}
    command = (sys.executable, "-m", "stance_eval", "build", "sample", "--out", tmp_path / "out")
    refused = run(*command, env=offline, check=False)
    assert refused.returncode == 1 and "stance-eval fetch model" in refused.stderr and "Traceback" not in refused.stderr
    assert not (tmp_path / "out").exists()
    stance_eval.fetch("model", out=tmp_path / "carried")
    assert "built" in run(*command, "--sources", tmp_path / "carried", env=offline).stdout


@pytest.mark.slow
def test_only_new_texts_are_embedded_and_neighbours_do_not_matter(tmp_path, monkeypatch, capsys):
    together = embed(["a warm day", "a much longer text about a cold night", "a warm day"], tmp_path)
    embed(["a warm day", "something new"], tmp_path)
    assert "1 new texts, 1 from the cache" in capsys.readouterr().err
    stance_eval.fetch("model", out=tmp_path)
    monkeypatch.setenv("STANCE_EVAL_CACHE", str(tmp_path / "empty"))
    assert (embed(["a warm day"], tmp_path) == together[[0, 2]]).all()
    (tmp_path / "model/tokenizer.json").write_text("{}")
    with pytest.raises(StanceEvalError, match="wrong checksum"):
        embed(["more"], tmp_path)
