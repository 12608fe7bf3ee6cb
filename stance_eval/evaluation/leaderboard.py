"""Rank the runs in a folder of results: on each corpus, and by their mean over the same corpora."""

import re
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np

from dataset_script.errors import StanceEvalError
from dataset_script.files.cache import digest
from dataset_script.files.formats import read_table
from dataset_script.files.ids import as_spreadsheet_text
from dataset_script.files.outputs import page_output
from metric_script.counts import Rows, read_rows
from metric_script.scores import all_scores
from metric_script.significance import RESAMPLES

from ..results import Result
from .published import Figure
from .runs import ENDING, Run, read_run
from .seeds import Estimate, Resampled, counts_of, is_by_target, on_drawn_rows
from .shelf import KeptGold, kept_gold

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Entry:
    system: str
    score: float
    low: float
    high: float
    std: float | None = None  # over seeds
    runs: int = 1
    unreadable: float = 0  # percent of its answers


@dataclass(frozen=True)
class Board:
    """The systems that were scored on the very same rows."""

    name: str
    key: str
    rows: int
    sample_of: int | None  # so many rows, if these are only some
    entries: list[Entry]  # best first
    published: list[Figure]


@dataclass(frozen=True, repr=False)
class Leaderboard(Result):
    overall: list[Entry]  # best first; only the systems that are on every board of `averaged`
    averaged: list[str]
    lacking: dict[str, list[str]]  # the boards of those that each other system is not on
    boards: list[Board]
    passed_over: list[str]  # files, and why
    namesakes: dict[str, str]  # what each system is that only a checksum tells from another

    def __repr__(self) -> str:
        return f"<Leaderboard of {len(self.overall) + len(self.lacking)} systems on {len(self.boards)} corpora>"

    def records(self) -> list[dict[str, object]]:
        return [{"corpus": own.name, "key": own.key} | asdict(entry) for own in self.boards for entry in own.entries]

    def to_dict(self) -> dict[str, object]:
        return asdict(self)


class Footing(NamedTuple):
    """What two runs must share to be ranked together."""

    corpus: str
    build: str  # of the gold labels, the texts and the training rows
    limit: int


def leaderboard(results: str | Path, *, html: str | Path | None = None) -> Leaderboard:
    """From a folder that `benchmark` filled. `html` is a file for a page, which holds scores and no text."""
    folder, page = Path(results).expanduser(), page_output(html, "leaderboard", "Leaderboard of")
    found, golds, passed_over = _runs(folder)
    names = _names([run for runs in found.values() for run, _ in runs])
    boards, estimates = [], defaultdict[str, dict[Footing, tuple[str, Estimate]]](dict)
    for footing in sorted(found):
        board, own = _board(_title(footing, golds[footing], list(found)), golds[footing], found[footing], names)
        boards.append(board)
        for system, estimate in own.items():
            estimates[system][footing] = board.name, estimate

    # The most corpora that any one system has been run on, each once, and whole where it has the choice.
    fullest = max(estimates.values(), key=lambda own: len({footing.corpus for footing in own}))
    chosen = {footing.corpus: footing for footing in sorted(fullest, key=lambda own: own.limit or np.inf)}
    averaged = {footing: fullest[footing][0] for footing in sorted(chosen.values())}
    lacking = {system: [averaged[key] for key in averaged if key not in own] for system, own in estimates.items()}
    means = {
        name: Estimate.mean_of([own[key][1] for key in averaged])
        for name, own in estimates.items()
        if not lacking[name]
    }
    overall = [Entry(name, own.value, *own.bounds(CONFIDENCE)) for name, own in means.items()]
    lacking = {name: own for name, own in lacking.items() if own}
    runs = (run for own in found.values() for run, _ in own)
    namesakes = {name: f"{run.system} {run.options}" for run in runs if run.recipe[:6] in (name := names[run.recipe])}
    result = Leaderboard(_ranked(overall), list(averaged.values()), lacking, boards, passed_over, namesakes)
    if page:
        page.write(lambda path: path.write_text(result.render("html"), encoding="utf-8"))
    return result


def _runs(folder: Path) -> tuple[dict[Footing, list[tuple[Run, Path]]], dict[Footing, KeptGold], list[str]]:
    found, golds, passed_over, seen = defaultdict(list), dict[Footing, KeptGold](), [], set()
    for path in sorted(Path(str(record).removesuffix(ENDING)) for record in folder.rglob(f"*{ENDING}")):
        run = read_run(path)
        footing = run and Footing(run.corpus, digest(run.gold_hash, run.data_hash), run.limit or 0)
        if not run or not footing:
            why = "it has changed since its record was written"
        elif not (gold := golds.get(footing) or kept_gold(folder, run)):
            why = "no system has been benchmarked here on its corpus, so its gold is missing"
        elif (key := (footing, run.recipe, run.seed)) in seen:
            why = "it repeats another's system and seed"
        else:
            seen.add(key)
            found[footing].append((run, path))
            golds[footing] = gold
            continue
        passed_over.append(f"{path.relative_to(folder).as_posix()}: {why}")
    if not found:
        raise StanceEvalError(
            f"{folder} holds no runs. `stance-eval benchmark` makes them. {' '.join(passed_over[:3])}"
        )
    return found, golds, passed_over


def _names(runs: list[Run]) -> dict[str, str]:
    """By recipe. They name no folder and no server, as the page may be published."""
    recipes, names = {run.recipe: run for run in runs}, {}
    for recipe, run in recipes.items():
        is_folder = run.is_folder or re.match(r"[/\\~.]|\w:|\S+/\S+/", run.system)  # a server's may be a path too
        rivals = [own for own in recipes.values() if own.system == run.system]
        varied = [name for name, own in run.options.items() if any(other.options.get(name) != own for other in rivals)]
        told = [f"{name} {run.options[name]}" for name in varied if not isinstance(run.options[name], str | None)]
        told += [f"{run.shots} shots"] * bool(run.shots) + [f"trained on {run.train_on}"] * bool(run.train_on)
        name = PureWindowsPath(run.system).name if is_folder else run.system  # it splits at both kinds of slash
        names[recipe] = name + f" ({', '.join(told)})" * bool(told)
    shared = [name for name in names.values() if list(names.values()).count(name) > 1]
    return {recipe: name + f" [{recipe[:6]}]" * (name in shared) for recipe, name in names.items()}


def _title(footing: Footing, gold: KeptGold, footings: list[Footing]) -> str:
    splits = {own.corpus for own in footings if own.corpus.startswith(f"{gold.corpus}/")}
    builds = {own.build for own in footings if own.corpus == footing.corpus}
    notes = [f"build {footing.build[:6]}"] * (len(builds) > 1) + [f"sample of {footing.limit:,}"] * bool(footing.limit)
    is_usual = len(splits) == 1 and gold.split in ("test", "validation")
    return (gold.corpus if is_usual else footing.corpus) + f" ({', '.join(notes)})" * bool(notes)


def _board(
    title: str, gold: KeptGold, runs: list[tuple[Run, Path]], names: dict[str, str]
) -> tuple[Board, dict[str, Estimate]]:
    rows, rng = [_rows(path, gold, run.limit) for run, path in runs], np.random.default_rng(0)
    scores = [all_scores(counts_of(own), gold.two_class) for own in rows]
    drawn = on_drawn_rows(rows, gold.two_class, RESAMPLES, rng, only=gold.key)[gold.key]
    entries, estimates = [], {}
    for recipe in dict.fromkeys(run.recipe for run, _ in runs):
        own = [at for at, (run, _) in enumerate(runs) if run.recipe == recipe]
        values, unreadable = (np.array([scores[at][key] for at in own]) for key in (gold.key, "invalid_rate"))
        estimates[names[recipe]] = estimate = Resampled.of(values, drawn[own], rng).estimate()
        std = float(values.std(ddof=1)) if len(own) > 1 else None
        entries.append(
            Entry(names[recipe], estimate.value, *estimate.bounds(CONFIDENCE), std, len(own), unreadable.mean())
        )
    limit = runs[0][0].limit
    published = [replace(own, not_comparable="a sample of the rows") if limit else own for own in gold.published]
    return Board(
        title, gold.key, limit or len(gold.ids), limit and len(gold.ids), _ranked(entries), published
    ), estimates


def _rows(path: Path, gold: KeptGold, limit: int | None) -> Rows:
    columns = {own.name: own.text for own in read_table(path).columns if own.name in ("id", "stance")}
    said = dict(zip(map(as_spreadsheet_text, columns["id"]), columns["stance"], strict=True))
    guesses = [said.get(as_spreadsheet_text(key)) for key in gold.ids]
    if len(kept := [at for at, own in enumerate(guesses) if own]) != (limit or len(gold.ids)):
        raise StanceEvalError(f"{path} has {len(kept):,} of the {limit or len(gold.ids):,} rows that its record names.")
    wanted = [role for role in gold.structure if role != "targets" or is_by_target(gold.key)]
    structure = {role: np.array(gold.structure[role])[kept] for role in wanted}
    return read_rows([guesses[at] for at in kept], np.array(gold.stance)[kept], structure, gold.two_class, lenient=True)


def _ranked(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: -entry.score)
