import ast
import io
import json
import re
import shutil
import sys
import textwrap
from functools import partial
from importlib.metadata import version

import pandas as pd
import pytest
import yaml

import stance_eval
from dataset_script.corpora import CORPORA
from dataset_script.export.licence import licence_file, licence_metadata
from dataset_script.export.manifest import read_manifest

from .. import made_up
from ..conftest import ROOT, run
from .hub import FINE_TOKEN, READ_TOKEN, TOKEN, Hub

DATASET, SPACE = ("dataset", "me/stance-eval"), ("space", "me/stance_f1")


@pytest.fixture
def hub():
    with Hub() as server:
        yield server
        server.shutdown()


def push_to(hub, *options, namespace="me", dataset=ROOT / "tests/format1/dataset", token=TOKEN, fails=False):
    """Run push.py, and return all that it printed. Only a new process takes HF_ENDPOINT for every request."""
    command = (sys.executable, ROOT / "push.py", namespace, "--dataset", dataset, *options)
    done = run(*command, env={"HF_ENDPOINT": hub.url, "HF_TOKEN": token}, check=False)
    output = done.stderr + done.stdout
    assert done.returncode == fails and "Traceback" not in output and "_secret" not in output, output
    return output


@pytest.fixture
def push(hub, built):
    return partial(push_to, hub, dataset=built)


@pytest.fixture
def colleague(hub, bare_python, tmp_path_factory):
    """Run a program with empty caches, where only datasets and evaluate are installed."""

    def call(program, token="", check=True):
        home = tmp_path_factory.mktemp("colleague")
        env = {"HF_ENDPOINT": hub.url, "HF_HOME": str(home), "HF_TOKEN": token}
        prelude = "import datasets, evaluate\ndatasets.config.USE_PARQUET_EXPORT = False\n"
        return run(bare_python, "-c", prelude + program, env=env, cwd=home, check=check)

    return call


def examples(repo):
    return "\n".join(re.findall(r"```python\n(.*?)```", repo.files["README.md"].decode(), re.DOTALL))


def test_first_push_repeat_and_update(hub, push, colleague, built, tmp_path):
    printed = push()
    data, space = hub.repos[DATASET], hub.repos[SPACE]
    assert data.private and space.private and "private: only me" in printed
    assert [(len(repo.commits), repo.tags) for repo in (data, space)] == [
        (2, {"v1": repo.head}) for repo in (data, space)
    ]
    assert not [path for path in data.files if path.endswith(".py")]
    assert f"version {stance_eval.__version__} of the loading script" in data.files["README.md"].decode()
    metadata = yaml.safe_load(data.files["README.md"].split(b"---\n")[1])
    assert {"task_categories", "language", "size_categories", "tags"} <= set(metadata)
    assert sum(config.get("default", False) for config in metadata["configs"]) == 1
    assert b"<table>" in space.files["index.html"] and b"me/stance_f1" in space.files["index.html"]

    lines = textwrap.dedent(printed[printed.index("    import datasets") :])
    colleague(f"{lines}\n{examples(data)}\n{examples(space)}", READ_TOKEN)
    for load in ('datasets.load_dataset("me/stance-eval")', 'evaluate.load("me/stance_f1")'):
        assert colleague(load, check=False).returncode

    hub.requests.clear()
    assert "Unchanged; tagged v1" in push() and not hub.writes

    data.commit(data.files | {"NOTES.md": b"mine", "fixed/notes.txt": b"mine"})
    stance_eval.build(file=made_up.fixed_split()[:100], name="fixed", out=tmp_path / "other")
    push(dataset=tmp_path / "other")
    ours = {
        "README.md",
        "LICENSE.md",
        "stance-eval.json",
        "fixed/train.parquet",
        "fixed/test.parquet",
        "fixed/topics.npz",
    }
    assert set(data.files) == ours | {".gitattributes", "NOTES.md", "fixed/notes.txt"}
    assert (len(data.commits), list(data.tags), list(space.tags)) == (4, ["v1", "v2"], ["v1"])
    sizes = (
        "print([len(datasets.load_dataset('me/stance-eval', 'fixed', revision=r)['test']) for r in ('v1', 'v2', None)])"
    )
    assert colleague(sizes, TOKEN).stdout == "[67, 20, 20]\n"


def test_a_public_push_holds_only_what_may_be_shared(hub, push, colleague):
    assert "climate (the columns text, clean_text, topic_scores, input); fixed (all of it)" in push("--public")
    data = hub.repos[DATASET]
    assert not data.private and not hub.repos[SPACE].private
    assert {path.partition("/")[0] for path in data.files if "/" in path} == {"climate", "sample"}
    assert {*hub.objects.values()} <= {*data.files.values()}
    ids = {path: content for path, content in data.files.items() if path.startswith("climate/")}
    tables = [pd.read_parquet(io.BytesIO(content)) for content in ids.values()]
    assert len(tables) == 10
    assert {" ".join(table) for table in tables} == {
        "id target topics topic_ids stance sentiment group repeats fold is_dev is_copy date"
    }
    prose = b"".join(content for path, content in data.files.items() if "/" not in path).decode()
    everything = "".join(table.to_csv() for table in tables) + prose
    assert not [text for text in made_up.sample()["text"] if text[:25] in everything]
    assert "stance-eval build climate --tweets" in prose and "`fixed`" not in prose and 'tweets.json"' not in prose
    assert "| tweets.json |" not in prose and "final\\_data\\_share.csv" in prose

    metadata = yaml.safe_load(data.files["README.md"].split(b"---\n")[1])
    assert (metadata["license"], metadata["license_link"]) == ("other", "LICENSE.md")
    assert (ROOT / "LICENSE").read_text().partition("authors")[2].strip() in data.files["LICENSE.md"].decode()
    default = "; assert datasets.load_dataset('me/stance-eval')['validation']['text'][:] == held_out['text'][:]"
    scores = ast.literal_eval(
        colleague(examples(data).strip() + default).stdout
    )  # it trains, and always against gives 15
    assert scores["f1"] > 35

    hub.requests.clear()
    assert "already public" in push(fails=True) and not hub.writes
    push("--public", "--may-share", "fixed")
    assert "text" in pd.read_parquet(io.BytesIO(data.files["fixed/test.parquet"]))


def test_a_private_repo_goes_public_only_if_its_history_may(hub, push, built, made_up_sources, tmp_path):
    push()
    stance_eval.build("climate", sources=made_up_sources, out=tmp_path / "ids")
    push(dataset=tmp_path / "ids")  # the head is now harmless, and the history is not
    hub.requests.clear()
    assert "history holds text or labels of climate, fixed" in push("--public", fails=True)
    assert not hub.writes and all(repo.private for repo in hub.repos.values())
    shared = [word for name in ("climate", "fixed", "sample") for word in ("--may-share", name)]
    assert push("--public", *shared).count("made public") == 2
    assert not any(repo.private for repo in hub.repos.values())


def test_other_peoples_files_stop_what_would_harm_them(hub, push):
    data = hub.create(*DATASET, private=True)
    start = data.files
    for path, options, message in (
        ("stance-eval.py", [], "datasets refuses"),
        ("fixed/test.parquet", [], "which no push wrote"),
        (None, ["--public"], "history holds stance-eval.py"),
    ):
        data.commit(start | ({path: b"theirs"} if path else {}))
        assert message in push(*options, fails=True)
    assert not hub.writes


def test_either_alone_under_other_names(hub, push, colleague):
    push("--only", "metric", "--metric-name", "my-f1", "--public", namespace="lab")
    assert list(hub.repos) == [("space", "lab/my-f1")]
    colleague(examples(hub.repos["space", "lab/my-f1"]))
    push("--only", "dataset", "--dataset-name", "mine", "--metric-name", "my-f1", namespace="lab")
    assert list(hub.repos)[1:] == [("dataset", "lab/mine")]
    assert 'evaluate.load("lab/my-f1"' in examples(hub.repos["dataset", "lab/mine"])


def test_a_dry_run_needs_no_token_or_network(hub, push):
    listing = push("--dry-run", "--public", token="")
    assert re.search(r"climate/fold0/train.parquet +[\d,]+", listing) and "Withheld: climate" in listing
    assert "public: anyone" in listing and not hub.requests


def test_bad_tokens_and_namespaces_are_caught_first(hub, push):
    for token, namespace, message in (
        ("", "me", "no Hub token"),
        ("hf_wrong_secret", "me", "HTTP 401"),
        (READ_TOKEN, "me", "read-only"),
        (TOKEN, "stranger", "not to stranger"),
        (TOKEN, "guests", "not to guests"),
    ):
        assert message in push("--only", "metric", token=token, namespace=namespace, fails=True)
    assert not hub.writes


@pytest.mark.slow
@pytest.mark.parametrize("where", ["converts", "tags"])
def test_text_that_no_branch_leads_to_stays_private(hub, where):
    data = hub.create(*DATASET, private=True)
    getattr(data, where)["refs/convert/parquet" if where == "converts" else "old"] = data.orphan({"0.parquet": b"text"})
    message = push_to(hub, "--only", "dataset", "--public", "--may-share", "sample", fails=True)
    assert "cannot be made public: its history holds 0.parquet" in message and data.private and not hub.writes


def test_the_viewers_copy_of_what_may_be_shared_is_no_obstacle(hub):
    push_to(hub, "--only", "dataset")
    hub.repos[DATASET].convert()
    push_to(hub, "--only", "dataset", "--public", "--may-share", "sample", "--may-share", "vast")
    assert not hub.repos[DATASET].private


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scopes", "lacking"),
    [
        ({("org", "lab"): ["repo.content.read"], ("user", "me"): ["repo.write"]}, "lab/stance_f1"),
        ({("space", "lab/stance_f1"): ["repo.write"], ("model", "lab/stance-eval"): ["repo.write"]}, "lab/stance-eval"),
    ],
)
def test_a_fine_grained_token_must_cover_every_repo(hub, scopes, lacking):
    hub.scopes = scopes
    assert f"may not write to {lacking}" in push_to(hub, namespace="lab", token=FINE_TOKEN, fails=True)
    assert not hub.writes


def test_a_fine_grained_token_that_may_write_does_and_errors_keep_their_status(hub):
    hub.scopes = {("org", "lab"): ["repo.content.read", "repo.write"]}
    push = partial(push_to, hub, "--only", "metric", namespace="lab", token=FINE_TOKEN)
    for fault, message in ((("validate-yaml", 400), "refuses the card"), (("repos/create", 403), "HTTP 403")):
        hub.faults = [fault]
        assert message in push(fails=True)
    assert "tagged v1" in push()


def test_bad_requests_are_caught_without_the_hub(built, tmp_path):
    damaged = shutil.copytree(built, tmp_path / "damaged")
    (damaged / "fixed/test.parquet").write_text("edited")
    for options, message in (
        ({"dataset": damaged}, "not as it was built"),
        ({"dataset": tmp_path}, "not a built dataset"),
        ({"dataset_name": "a b"}, "cannot name a repo"),
        ({"metric_name": "scores"}, "could not load a metric named"),
        ({"may_share": "fixed"}, "adds to what public=True uploads"),
        ({"may_share": "fxd", "public": True}, "no such corpus"),
    ):
        with pytest.raises(stance_eval.StanceEvalError, match=message):
            stance_eval.push("me", **{"dataset": built, "dry_run": True} | options)


def test_each_failure_says_what_landed_and_a_rerun_finishes(hub, push, built):
    for fault, says, commits in (
        (
            ("repos/create", 403),
            "HTTP 403.*stance_f1: not confirmed: creating it.*stance-eval: nothing was uploaded",
            [],
        ),
        (("spaces.*/tag/", 429), "HTTP 429.*stance_f1: created; committed.*not confirmed: the tag", [2]),
        (
            ("datasets.*/commit/", 503),
            "HTTP 503.*stance_f1: unchanged; tagged v1.*created; not confirmed: the commit",
            [2, 1],
        ),
        (("datasets.*/commit/", "cut"), "stance-eval: not confirmed: the commit", [2, 1]),
        (("datasets.*/commit/", "cut after"), "stance-eval: not confirmed: the commit", [2, 2]),
    ):
        hub.faults = [fault]
        assert re.search(f"{says}.*Run the same command again", push(fails=True), re.DOTALL)
        assert [len(repo.commits) for repo in hub.repos.values()] == commits
    push()
    assert [(len(repo.commits), repo.tags) for repo in hub.repos.values()] == [
        (2, {"v1": r.head}) for r in hub.repos.values()
    ]


def test_passing_faults_during_the_upload_are_ridden_out(hub, push, built):
    hub.faults = [("PUT /objects", "cut"), ("PUT /objects", 500)]
    hub.faults += [("preupload", 429)] * (version("huggingface_hub") >= "2")  # older clients stop there
    push("--only", "dataset")
    assert not hub.faults
    assert hub.repos[DATASET].files["fixed/test.parquet"] == (built / "fixed/test.parquet").read_bytes()


def test_the_topic_words_of_a_format_1_folder_stay_private(built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "d")
    manifest = json.loads((folder / "stance-eval.json").read_text())
    del manifest["corpora"]["climate"]["merged"]
    (folder / "stance-eval.json").write_text(json.dumps(manifest | {"format": 1}))
    withheld = stance_eval.push("me", dataset=folder, public=True, dry_run=True).repos[1].withheld
    assert "topics," in withheld["climate"]


@pytest.mark.parametrize("name", ["vast", "perspectrum"])
def test_a_name_proves_nothing(tmp_path, name):
    folder = shutil.copytree(ROOT / "tests/format1/dataset", tmp_path / "d")
    (folder / "vast").rename(folder / name)
    (folder / "stance-eval.json").write_text((folder / "stance-eval.json").read_text().replace("vast", name))
    repo = stance_eval.push("me", dataset=folder, public=True, dry_run=True).repos[1]
    assert repo.withheld == {name: "all of it"} and "sample/fold0/train.parquet" in repo.sizes


@pytest.mark.slow
def test_no_push_names_a_local_file(hub, push, tmp_path):
    made_up.fixed_split().assign(secret_notes="").to_excel(tmp_path / "secret.xlsx", sheet_name="secret", index=False)
    folder = stance_eval.build(file=tmp_path / "secret.xlsx", name="cic_ca", out=tmp_path / "d").folder
    assert "Nothing in" in push("--public", dataset=folder, fails=True)
    push("--only", "dataset", dataset=folder)
    data = hub.repos[DATASET]
    assert not [path for path, content in data.files.items() if b"secret" in content and "/" not in path]
    assert b"CC-BY" not in data.files["LICENSE.md"] + data.files["README.md"]
    data.commit(data.files | {"stance-eval.json": data.files["stance-eval.json"].replace(b"a supplied file", b"a.csv")})
    assert "name of your file a.csv" in push("--public", "--may-share", "cic_ca", dataset=folder, fails=True)


def test_a_licensed_corpus_goes_with_its_attribution_and_licence(built):
    record = read_manifest(built)["fixed"]
    manifest = {name: record | {"about": CORPORA.get(name).stored()} for name in ("perspectrum", "cic_ca")}
    text = licence_file(manifest)
    for spec in map(CORPORA.get, manifest):
        assert spec.citation in text and spec.homepage in text
    assert "Attribution-ShareAlike 4.0 International Public License" in text and text.count("Changes:") == 2
    assert "Attribution-NonCommercial-ShareAlike 4.0 International Public License" in text
    assert licence_metadata(manifest, True) == {"license": ["cc-by-nc-sa-4.0", "cc-by-sa-4.0"]}


def test_results_are_scores_and_no_text(hub, built, tmp_path):
    def push(*options):
        command = sys.executable, ROOT / "push.py", "me", *options
        return run(*command, env={"HF_ENDPOINT": hub.url, "HF_TOKEN": TOKEN}, check=False).stderr

    stance_eval.benchmark("majority", dataset=built, corpora="fixed", out=tmp_path)
    (tmp_path / "my_notes.csv.run.json").write_text("{}")
    push("--results", tmp_path)
    (name, space), rows = *hub.repos.items(), pd.read_parquet(built / "fixed/test.parquet")
    assert name == ("space", "me/stance-leaderboard") and space.private
    score = json.loads(space.files["leaderboard.json"])["overall"][0]["score"]
    assert score == stance_eval.leaderboard(tmp_path).overall[0].score and b"%.2f" % score in space.files["index.html"]
    everything = b"".join(space.files.values()).decode()
    assert not [own for own in ("my_notes", tmp_path.name, *rows["text"], *rows["target"]) if own in everything]

    push("--results", tmp_path, "--public")
    assert not space.private and "is already public" in push("--results", tmp_path)
    assert "holds a leaderboard" in push("--only", "metric", "--metric-name", "stance-leaderboard")
