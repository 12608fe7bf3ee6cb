"""Read what a repo holds on the Hub, and decide whether a push to it is safe. Nothing here writes."""

import json
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi
from huggingface_hub.errors import RepositoryNotFoundError
from huggingface_hub.hf_api import RepoFile

from dataset_script.advice import keyword
from dataset_script.errors import StanceEvalError
from dataset_script.export.manifest import CARD, MANIFEST, completed

from .allowed import local_names, restricted
from .spaces import SCORES
from .staging import Staged

# What the Hub puts in a repo's first commit, with sizes above which it is somebody's own writing.
TEMPLATE = {"dataset": {CARD: 100}, "space": {CARD: 1_000, "index.html": 1_000, "style.css": 1_000}}


@dataclass(frozen=True)
class Remote:
    private: bool
    head: str
    files: dict[str, RepoFile]
    written: dict[str, list[str]]  # by the last push, with checksums


def checksum(file: RepoFile) -> str:
    return file.lfs.sha256 if file.lfs else file.blob_id


def list_files(api: HfApi, staged: Staged, revision: str) -> dict[str, RepoFile]:
    tree = api.list_repo_tree(staged.repo, recursive=True, revision=revision, repo_type=staged.kind)
    return {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}


def read_remote(api: HfApi, staged: Staged) -> Remote | None:
    try:
        info = api.repo_info(staged.repo, repo_type=staged.kind)
    except RepositoryNotFoundError:
        return None
    files = list_files(api, staged, head := str(info.sha))
    return Remote(bool(info.private), head, files, _manifest(api, staged, head, files)["written"])


def _manifest(api: HfApi, staged: Staged, revision: str, files: Collection[str]) -> dict[str, Any]:
    """What a push wrote at that revision; nothing, if none did."""
    nothing: dict[str, Any] = {"corpora": {}, "written": {}}
    if MANIFEST not in files:
        return nothing
    with tempfile.TemporaryDirectory() as cache:
        path = api.hf_hub_download(staged.repo, MANIFEST, repo_type=staged.kind, revision=revision, local_dir=cache)
        try:
            return nothing | json.loads(Path(path).read_bytes())
        except ValueError, TypeError:
            return nothing


def refuse_if_unsafe(api: HfApi, staged: Staged, remote: Remote, public: bool, may_share: Collection[str]) -> None:
    names = {"dataset": keyword.dataset_name, "metric": keyword.metric_name, "results": keyword.results_name}
    elsewhere = f"choose another {names[staged.role]}"
    if remote.written and (SCORES in remote.written) != (staged.role == "results"):
        raise StanceEvalError(
            f"{staged.repo} holds {'a leaderboard' if SCORES in remote.written else 'the metric'}; {elsewhere}."
        )
    if staged.role == "results" and not (remote.private or public):
        raise StanceEvalError(
            f"{staged.repo} is already public, and the page names your systems and corpora. "
            f"Pass {keyword.public(True)}, or {elsewhere}."
        )
    if not remote.private and (more := restricted(staged.corpora, may_share)):
        raise StanceEvalError(
            f"{staged.repo} is already public, and this push holds text or labels of {', '.join(more)}. "
            f"Pass {keyword.public(True)} to upload only what may be shared, or {elsewhere}."
        )
    if remote.private and public and (more_in_history := _beyond_allowed_in_history(api, staged, may_share)):
        raise StanceEvalError(
            f"{staged.repo} cannot be made public: its history holds {more_in_history}, which anyone could then read. "
            f"Keep it private, and {elsewhere} for the public one."
        )
    if staged.kind == "dataset" and (script := f"{staged.repo.partition('/')[2]}.py") in remote.files:
        raise StanceEvalError(
            f"{staged.repo} holds {script}, for which datasets refuses a repo. Remove it, or {elsewhere}."
        )
    ours = {*remote.written, MANIFEST, *TEMPLATE[staged.kind]}
    if theirs := sorted(remote.files.keys() & staged.files.keys() - ours):
        raise StanceEvalError(f"{staged.repo} holds {theirs[0]}, which no push wrote. Remove it, or {elsewhere}.")


def _beyond_allowed_in_history(api: HfApi, staged: Staged, may_share: Collection[str]) -> str | None:
    """The first thing, in any commit of any ref, that is not known to be shareable."""
    refs = api.list_repo_refs(staged.repo, repo_type=staged.kind, include_pull_requests=True)
    tips = [ref.target_commit for ref in (*refs.branches, *(refs.pull_requests or ()))]
    tips += [tag.name for tag in refs.tags]  # an annotated tag's target_commit is the tag's own hash
    commits = {own: is_first for tip in dict.fromkeys(tips) for own, is_first in _history(api, staged, tip).items()}
    template, harmless = set(), set()
    for commit, is_first in commits.items():
        files = list_files(api, staged, commit)
        manifest = _manifest(api, staged, commit, files)
        corpora = {name: completed(own) for name, own in manifest["corpora"].items()}
        if more := restricted(corpora, may_share):
            return f"text or labels of {', '.join(more)} (commit {commit[:7]})"
        if names := [name for record in corpora.values() for name in local_names(record)]:
            return f"the name of your file {names[0]} (commit {commit[:7]})"
        for path, file in files.items():
            if is_first and file.size <= TEMPLATE[staged.kind].get(path, 0):
                template.add(checksum(file))
            is_ours = checksum(file) in manifest["written"].get(path, ()) or (path == MANIFEST and manifest["written"])
            if not (is_ours or checksum(file) in template or path == ".gitattributes"):
                return f"{path} (commit {commit[:7]}), a file that no push wrote and that may hold text"
            harmless.add(checksum(file))
    for ref in refs.converts:  # the viewer keeps its copies there, even of what the branches no longer have
        for commit in _history(api, staged, ref.ref):
            for path, file in list_files(api, staged, commit).items():
                if checksum(file) not in harmless and path != ".gitattributes":
                    return f"{path} (in {ref.ref}), a copy that the viewer made and that may hold text"
    return None


def _history(api: HfApi, staged: Staged, tip: str) -> dict[str, bool]:
    """Its commits, oldest first, and whether each is the first."""
    history = api.list_repo_commits(staged.repo, repo_type=staged.kind, revision=tip)
    return {commit.commit_id: commit is history[-1] for commit in reversed(history)}
