"""Publish the dataset, the metric and a leaderboard. Everything is staged and checked before anything is uploaded."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import HfApi, get_session, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status, validate_repo_id

from dataset_script.advice import keyword, listed
from dataset_script.errors import StanceEvalError
from dataset_script.export.card import default_config
from dataset_script.export.manifest import CARD
from dataset_script.progress import note

from ..results import Result
from .access import check_access
from .checks import check
from .remote import read_remote, refuse_if_unsafe
from .spaces import stage_metric, stage_results
from .staging import Staged, stage_dataset
from .upload import Outcome, upload

CAUSES = {
    401: "the Hub does not accept the token. Log in again with `hf auth login`, or set HF_TOKEN",
    403: "the token may not write there",
    412: "someone else has changed the repo meanwhile",
    429: "the Hub is limiting requests. Wait a few minutes",
}


@dataclass(frozen=True, repr=False)
class Push(Result):
    """What was published, or would be."""

    repos: list[Outcome]
    config: str | None  # one that the dataset repo has
    two_class: bool  # whether that config is
    dry_run: bool

    def __repr__(self) -> str:
        return f"<Push of {', '.join(own.repo for own in self.repos)}{', dry run' if self.dry_run else ''}>"

    def records(self) -> list[dict[str, object]]:
        return [vars(own) | {"sizes": sum(own.sizes.values())} for own in self.repos]


def push(
    namespace: str,
    *,
    dataset: str | Path | None = None,
    results: str | Path | None = None,
    only: str | None = None,
    public: bool = False,
    may_share: str | Sequence[str] = (),
    dataset_name: str = "stance-eval",
    metric_name: str = "stance_f1",
    results_name: str = "stance-leaderboard",
    dry_run: bool = False,
) -> Push:
    """Push the built folder `dataset` and the metric, or `only` "dataset" or "metric". Private unless `public`.

    `results`, a folder that `benchmark` filled, adds its leaderboard; with no `dataset`, that is all that is pushed.
    """
    dataset_repo, metric_repo, shared = _repo(namespace, dataset_name), _repo(namespace, metric_name), listed(may_share)
    if only not in (None, "dataset", "metric"):
        raise StanceEvalError(f"only is {only!r}; choose dataset or metric.")
    if dataset is None and only != "metric" and (results is None or only):
        raise StanceEvalError(
            f"Pass {keyword.dataset('DIR')}, a folder that `stance-eval build` made, or else {keyword.only('metric')}."
        )
    if results is not None and results_name.lower() == metric_name.lower():
        raise StanceEvalError(f"{keyword.results_name} and {keyword.metric_name} name the same Space.")
    if shared and not public:
        raise StanceEvalError(
            f"{keyword.may_share} adds to what {keyword.public(True)} uploads. A private push holds everything anyway."
        )
    token = None if dry_run else get_token()
    if not dry_run and not token:
        raise StanceEvalError("There is no Hub token. Log in with `hf auth login`, or set HF_TOKEN.")

    with tempfile.TemporaryDirectory() as scratch:
        repos = []
        if only == "metric" or (dataset is not None and not only):
            repos.append(stage_metric(Path(scratch, "metric"), metric_repo, dataset_repo))
        if dataset is not None and only != "metric":
            repos.append(stage_dataset(Path(dataset), Path(scratch, "data"), dataset_repo, metric_repo, public, shared))
        if results is not None:
            repos.append(stage_results(Path(scratch, "results"), _repo(namespace, results_name), results))
        outcomes = []
        for staged in repos:
            note(f"Checking {staged.repo}")
            check(staged)
            sizes = {name: path.stat().st_size for name, path in staged.files.items()}
            outcomes.append(Outcome(staged.repo, staged.kind, staged.role, public, sizes, staged.withheld))
        if token:
            try:
                _publish(HfApi(token=token), namespace, repos, outcomes, public, shared)
            except Exception as error:  # the client lets through the errors of whichever transport it uses
                raise StanceEvalError(_failure(error, outcomes).replace(token, "[token]")) from None
    corpora = {name: record for staged in repos for name, record in staged.corpora.items()}
    corpus, config = default_config(corpora) if corpora else ("", None)
    return Push(outcomes, config, bool(corpora) and "neutral" not in corpora[corpus]["classes"], dry_run)


def _repo(namespace: str, name: str) -> str:
    try:
        validate_repo_id(repo := f"{namespace}/{name}")
    except HFValidationError as error:
        raise StanceEvalError(f"{namespace}/{name} cannot name a repo. {error}") from None
    return repo


def _publish(
    api: HfApi, namespace: str, repos: list[Staged], outcomes: list[Outcome], public: bool, may_share: list[str]
) -> None:
    check_access(api.whoami(), namespace, repos)
    remotes = [read_remote(api, staged) for staged in repos]
    for staged, remote in zip(repos, remotes, strict=True):
        _validate_card(api, staged)  # the commit would too, but by then another repo might have landed
        if remote:
            refuse_if_unsafe(api, staged, remote, public, may_share)
    for staged, remote, outcome in zip(repos, remotes, outcomes, strict=True):
        note(f"Uploading {staged.repo}")
        upload(api, staged, remote, public, outcome)


def _validate_card(api: HfApi, staged: Staged) -> None:
    """In older clients `RepoCard.validate` sends the card to huggingface.co, whatever the endpoint."""
    card = {"repoType": staged.kind, "content": (staged.folder / CARD).read_text(encoding="utf-8")}
    headers = build_hf_headers(token=api.token)
    response = get_session().post(f"{api.endpoint}/api/validate-yaml", json=card, headers=headers)
    if response.status_code == 400:
        raise StanceEvalError(f"The Hub refuses the card of {staged.repo}: {response.text}")
    hf_raise_for_status(response)


def _failure(error: Exception, outcomes: list[Outcome]) -> str:
    responses = (getattr(own, "response", None) for own in (error, error.__cause__))
    status = next((own.status_code for own in responses if own is not None), None)  # an error's may be falsy
    if isinstance(error, StanceEvalError):
        lines = [str(error)]
    elif status:
        detail = CAUSES.get(status, "the Hub had a fault" if status >= 500 else " ".join(str(error).split()))
        lines = [f"The push failed with HTTP {status}: {detail}."]
    else:
        lines = [f"The push failed: {type(error).__name__}: {' '.join(str(error).split())}"]
    if not any(outcome.steps or outcome.pending for outcome in outcomes):
        return f"{lines[0]} Nothing was uploaded."
    for outcome in outcomes:
        steps = outcome.steps + [f"not confirmed: {outcome.pending}"] * bool(outcome.pending)
        lines.append(f"  {outcome.repo}: {'; '.join(steps) or 'nothing was uploaded'}")
    return "\n".join([*lines, "Run the same command again to finish."])
