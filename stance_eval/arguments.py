"""The commands' arguments. Each is passed on under its own name, and only if the user gave it."""

import argparse
from typing import Any

from dataset_script.corpora import BUILT_IN
from metric_script import __version__

from .baselines import MODELS, SHARING


class Mappings(argparse.Action):
    """Collects VALUE=CLASS into a dict."""

    def __call__(self, parser: Any, namespace: Any, pair: Any, option: str | None = None) -> None:
        value, equals, name = pair.rpartition("=")
        if not equals:
            parser.error(f"{option} takes VALUE=CLASS, as in {option} 1=favor; got {pair!r}")
        setattr(namespace, self.dest, getattr(namespace, self.dest, {}) | {value: name})


def parse(arguments: list[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser("stance-eval", description="A stance benchmark for Hugging Face.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, add_arguments in (
        ("demo", "build a small sample, train on it and score it", _demo),
        ("fetch", "download the sources into a folder, for an offline machine", _fetch),
        ("build", "build corpora into a folder that load_dataset reads", _build),
        ("missing", "list the IDs of the tweets that still lack text", _missing),
        ("score", "score one system's predictions", _score),
        ("compare", "rank several systems, and test which differ", _compare),
        ("baseline", "train a reference model and write its predictions", _baseline),
        ("push", "publish the dataset and the metric to the Hub", _push),
    ):
        command = commands.add_parser(name, help=summary, description=summary, argument_default=argparse.SUPPRESS)
        add_arguments(command.add_argument)

    joined: list[str] = []
    for argument in arguments:  # argparse would take the value of `--label -1=against` for an option
        if joined and joined[-1] in ("--label", "--gold-label", "--sentiment-label"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return vars(parser.parse_args(joined))


def _demo(add: Any) -> None:
    add("--out", metavar="DIR", help="keep the built sample here")


def _fetch(add: Any) -> None:
    add("names", nargs="*", metavar="CORPUS", help="a corpus, lexicons or model (default: all)")
    add("--out", required=True, metavar="DIR")


def _sources(add: Any) -> None:
    add("--sources", metavar="DIR", help="read source files here instead of downloading (or STANCE_EVAL_SOURCES)")


def _reading(add: Any) -> None:
    add("--label", dest="labels", action=Mappings, metavar="VALUE=CLASS", help="what a stance value means; repeatable")
    add("--sentiment-label", dest="sentiment_labels", action=Mappings, metavar="VALUE=CLASS", help="likewise")
    add("--sheet", dest="sheets", action="append", metavar="NAME", help="a workbook's sheet to read; repeatable")
    add("--encoding", help="of text files that are not UTF-8, UTF-16 or Windows-1252")


def _build(add: Any) -> None:
    add("corpora", nargs="*", metavar="CORPUS", help=f"{', '.join(BUILT_IN)} (default: all but sample)")
    add("--out", required=True, metavar="DIR")
    _sources(add)
    add("--tweets", nargs="+", action="extend", metavar="FILE", help="hydrated tweets, to give climate its text")
    add("--protocol", choices=("strict", "paper"), help="default: strict")
    add("--replace", action="store_true", help="start afresh, even if that loses rows or text")
    add("--file", help="your own corpus: CSV, TSV, JSON, JSON Lines, Parquet or xlsx")
    add("--name", help="what to call it")
    for role in ("text", "stance", "id", "target", "sentiment", "split"):
        add(
            f"--{role}-column",
            metavar="C",
            help=f"its {role} column" + ', or "" for none' * (role not in ("text", "stance")),
        )
    add("--target", metavar="TEXT", help="what all its stances are on, if no column says")
    _reading(add)


def _missing(add: Any) -> None:
    add("--dataset", required=True, metavar="DIR")
    add("--corpus", metavar="NAME", help="default: climate")


def _gold(add: Any) -> None:
    add("--gold", nargs="+", action="extend", metavar="FILE", help="gold labels")
    add("--each", choices=("fold", "target"), help="what each of several gold files is")
    add("--dataset", metavar="DIR", help="take the gold from this built dataset instead")
    add("--corpus", metavar="NAME", help="a corpus in it, or one fold's config")
    add("--split", metavar="S", help="default: test, or the folds' validation splits")
    add("--subset", action="store_true", help="score just the rows that were predicted")
    add(
        "--match",
        action="append",
        metavar="HOW",
        help="match rows by id, text, row (the gold's row numbers) or position",
    )
    add("--by-position", action="store_true", help="the same as --match position")
    add("--classes", type=int, choices=(2, 3), help="how many f1 averages (default: 2 if the gold has no neutral)")
    add("--invalid", choices=("error", "wrong"), help="wrong: read free-text answers; unreadable ones are misses")
    add("--parser", metavar="FILE.py:FUNCTION", help="your own function from an answer to a label or None")
    add("--answers-out", metavar="FILE", help="write how each answer was read, as CSV")
    for role in ("stance", "id", "sentiment"):
        add(f"--{role}-column", action="append", metavar="C", help=f"the predictions' {role} column")
    add("--gold-column", metavar="C", help="the gold's stance column")
    add("--gold-id-column", metavar="C", help="the gold's id column")
    add("--ignore-column", dest="ignore_columns", action="append", metavar="C", help="on either side; repeatable")
    _reading(add)
    add("--gold-label", dest="gold_labels", action=Mappings, metavar="VALUE=CLASS", help="as --label, for the gold")
    add("--gold-sheet", dest="gold_sheets", action="append", metavar="NAME", help="as --sheet, for the gold")
    add("--confidence", type=float, help="default: 0.95")
    add("--resamples", type=int, help="default: 1000, or more when many systems are compared")
    add("--seed", type=int, help="default: 0")
    add("--json", dest="form", action="store_const", const="json", help="print JSON")


def _score(add: Any) -> None:
    add("predictions", nargs="+", metavar="PREDICTIONS", help="a file, or one per fold")
    _gold(add)


def _compare(add: Any) -> None:
    scoped = "--label, --match and the columns may be given for one system, as in --label svm:0=favor"
    add("systems", nargs="+", metavar="PREDICTIONS", help=f"for each a file, or a folder with one per fold. {scoped}")
    _gold(add)
    for form in ("markdown", "latex"):
        add(f"--{form}", dest="form", action="store_const", const=form, help=f"print {form} tables")
    add("--html", metavar="FILE", help="also write a self-contained page")
    add("--key", help="the metric key to rank by (default: f1_favor_against on SemEval and MPCHI, else f1)")
    add("--welch", action="store_true", help="add the climate paper's t-test over folds")


def _baseline(add: Any) -> None:
    add("model", metavar="MODEL", help=", ".join(MODELS))
    add("--dataset", required=True, metavar="DIR")
    add("--corpus", required=True, metavar="NAME")
    add("--out", required=True, metavar="FILE", help=".csv, .tsv, .jsonl or .parquet")
    add("--split", metavar="S", help="the split to predict (default: test, or the folds' validation splits)")
    add("--seed", type=int, help="default: 0")
    _sources(add)
    add("--epochs", type=int, help="at most")
    add("--rate", type=float, help="learning rate")
    add("--runs", type=int, help="how many runs vote")
    add("--vectors", metavar="FILE", help="word vectors in GloVe's text format")
    add("--encoder", metavar="NAME", help="a Hub model or a folder")
    add("--width", type=int, help="sp-mt: width of the word vectors")
    add("--sharing", choices=SHARING, help="sp-mt: how the two tasks share encoders")
    for part in ("preprocess", "topics", "feature-attention", "shared-attention"):
        add(f"--no-{part}", dest=part.replace("-", "_"), action="store_false", help="switch this part off")


def _push(add: Any) -> None:
    add("namespace", metavar="NAMESPACE", help="your user or organisation on the Hub")
    add("--dataset", metavar="DIR", help="a built dataset")
    add("--only", choices=("dataset", "metric"), help="push just this")
    add("--public", action="store_true", help="publish only what may be shared, and make the repos public")
    add("--may-share", action="append", metavar="CORPUS", help="state that you hold the right to publish it whole")
    add("--dataset-name", metavar="NAME", help="default: stance-eval")
    add("--metric-name", metavar="NAME", help="default: stance_f1")
    add("--dry-run", action="store_true", help="list what would be uploaded; needs no token or network")
