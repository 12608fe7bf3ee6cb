import hashlib
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import stance_eval
from dataset_script.corpora import sources
from dataset_script.errors import StanceEvalError
from dataset_script.text.embeddings import embed

from ..conftest import run

BODY = b"id,label\n" * 1000


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(kind := self.path.strip("/"))
        self.send_response(404 if kind == "gone" else 200)
        self.send_header("Content-Length", len(BODY))
        self.end_headers()
        self.wfile.write({"truncated": BODY[:100], "corrupt": BODY.upper()}.get(kind, BODY))

    def log_message(self, *_):
        pass


@pytest.fixture
def closed_port():
    with socket.socket() as held:  # bound and not listening, so that a connection is refused
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def mirrors(tmp_path, monkeypatch, closed_port):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
    server.asked = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def table(files):
        lines = ["file\tsha256\turl"]
        for name, kinds in files.items():
            for kind in kinds:
                host = closed_port if kind == "down" else f"http://127.0.0.1:{server.server_port}"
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
        assert (path.read_bytes(), asked) == (BODY, ["gone", "truncated", "corrupt", "good"])
    path.write_bytes(b"damaged in the cache")
    assert sources.Sources.at().files("waterloo")["waterloo/a"].read_bytes() == BODY


def test_fetch_lists_every_failure_and_keeps_the_rest(mirrors, tmp_path, cli):
    mirrors({"mpchi/a": ["truncated"], "mpchi/b": ["corrupt"], "mpchi/c": ["down"], "waterloo/d": ["good"]})
    message = cli("fetch", "mpchi", "waterloo", "--out", tmp_path / "out", fails=True)
    for name, cause in (("a", "broke off"), ("b", "wrong checksum"), ("c", "cannot reach")):
        assert cause in next(line for line in message.splitlines() if str(tmp_path / "out/mpchi" / name) in line)
    assert message.count("get it from http://127.0.0.1") == 3
    assert [path.name for path in (tmp_path / "out").rglob("*") if path.is_file()] == ["d"]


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
