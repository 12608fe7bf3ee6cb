"""The stance metric as an `evaluate` module: a thin layer over its siblings."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import datasets
import evaluate

# evaluate.load copies only the siblings that are named here, each in this form.
from .answers import Parser, read_answer
from .columns import Values, scalar, unwrap
from .counts import Counts, Rows, read_rows
from .gather import Seat, job_folder
from .jackknife import Jackknife
from .labels import INVALID, NEUTRAL, SENTIMENT, STANCE
from .phrases import Phrases
from .repeats import each_once
from .resampling import SEED
from .scores import all_scores, summarize
from .significance import RESAMPLES, check_settings, intervals, paired_tests, welch

CONFIGS = ("default", "two_class")
# What evaluate.load passes on, and what the base class takes. It would swallow any other argument.
LOADING = {"process_id", "num_process", "cache_dir", "keep_in_memory", "experiment_id", "hash", "seed", "timeout"}
LOADING |= {"max_concurrent_cache_files"}
MANY_REFERENCES = 100  # without a neutral one, they are likely to be of a two-class corpus

DESCRIPTION = "Macro F1 over in favor, against and neutral, with accuracy and SemEval's favor/against F1, in percent."

INPUTS = f"""
Args:
    predictions: labels ({STANCE.accepted}, or another usual spelling), or (n, 3) logits.
    references: labels.
    sentiment_predictions, sentiment_references (optional): likewise, with {SENTIMENT.accepted}.
        A row whose reference is None counts for stance alone.
    folds (optional): each row's fold. Every key becomes a mean over folds, with KEY_std.
    targets (optional): each row's target. Adds means over targets, and TARGET/KEY.
    groups (optional): each row's twin group. Intervals and tests resample whole groups.
    ids (optional): each row's ID. A row that a sampler repeats then counts once.
    invalid: "error", or "wrong" to read free-text predictions and count unreadable ones as misses.
    parser (optional): your own function from a free-text answer to a label or None.
    confidence, resamples, seed (compute and compare): 0.95 adds KEY_low and KEY_high.
Returns:
    A flat dict of floats in percent: accuracy, f1, f1_favor_against, and F1, precision and recall per class.
"""

CITATION = """@inproceedings{mohammad2016semeval,
  title = {SemEval-2016 Task 6: Detecting Stance in Tweets},
  author = {Mohammad, Saif and Kiritchenko, Svetlana and Sobhani, Parinaz and Zhu, Xiaodan and Cherry, Colin},
  booktitle = {Proceedings of SemEval-2016},
  year = {2016}
}"""


class StanceF1(evaluate.Metric):
    """Keeps counts in memory, where the base class writes every row to an Arrow file."""

    def __init__(
        self,
        config_name: str | None = None,
        invalid: str | None = None,
        parser: Parser | None = None,
        average: str = "macro",
        **kwargs: Any,
    ) -> None:
        if unknown := [name for name in kwargs if name not in LOADING]:
            raise ValueError(f"Unknown argument {unknown[0]!r}. This metric is loaded with invalid, parser and seed.")
        _check_average(average)
        if config_name not in (None, *CONFIGS):
            raise ValueError(f"Unknown config {config_name!r}; choose from {', '.join(CONFIGS)}.")
        super().__init__(config_name=config_name, **kwargs)
        self.seed = SEED if kwargs.get("seed") is None else kwargs["seed"]  # the base class would pick a random one
        self._two_class = config_name == "two_class"
        self._parser = parser
        self._lenient = _is_lenient(invalid, parser, False)
        self._may_hint = not self._two_class
        self._counts = Counts()
        self._seat: Seat | None = None
        if self.num_process > 1:
            job = job_folder(self.data_dir, kwargs.get("experiment_id"), self.num_process)
            self._seat = Seat(job, self.process_id, self.num_process, self.timeout)

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({name: datasets.Value("int64") for name in ("predictions", "references")})
        return evaluate.MetricInfo(
            description=DESCRIPTION, citation=CITATION, inputs_description=INPUTS, features=features, license="MIT"
        )

    def __len__(self) -> int:
        return len(self._counts)

    def __getstate__(self) -> dict[str, object]:
        # The base class binds copies of these methods to the instance, and they do not survive pickling.
        return {key: value for key, value in vars(self).items() if key not in ("add", "add_batch", "compute")}

    def add(
        self,
        *,
        prediction: Any = None,
        reference: object = None,
        invalid: str | None = None,
        parser: Parser | None = None,
        **row: Any,
    ) -> None:
        """Add one row. Optional inputs keep their plural names, as in `folds=3`."""
        if row:  # evaluate.combine uses the plural names throughout
            prediction, reference = row.pop("predictions", prediction), row.pop("references", reference)
        if row or invalid or parser or self._parser or not self._counts.add_one(prediction, reference, self._two_class):
            batch = {name: [value] for name, value in row.items() if value is not None}
            if "sentiment_predictions" in batch and "sentiment_references" in row:
                batch.setdefault("sentiment_references", [None])
            self.add_batch(predictions=[prediction], references=[reference], invalid=invalid, parser=parser, **batch)

    def add_batch(
        self,
        *,
        predictions: Values = None,
        references: Values = None,
        invalid: str | None = None,
        parser: Parser | None = None,
        **optional: Values,
    ) -> None:
        """Add a batch. One that is refused adds nothing."""
        if optional:
            optional = _given(optional)
        self._counts.add(self._read(predictions, references, optional, invalid, parser))
        if self._seat:
            self._seat.take()

    def compute(
        self,
        *,
        predictions: Values = None,
        references: Values = None,
        invalid: str | None = None,
        parser: Parser | None = None,
        average: str = "macro",
        confidence: float | None = None,
        resamples: int = RESAMPLES,
        seed: int | None = None,
        **optional: Values,
    ) -> dict[str, float] | None:
        """Score these rows and all that were added, then start afresh. Processes other than 0 get None."""
        with self._seat.in_step() if self._seat else nullcontext():
            _check_average(average)
            if confidence is not None:
                check_settings(confidence, resamples, self.seed if seed is None else seed)
            if predictions is not None or references is not None:
                self.add_batch(
                    predictions=predictions, references=references, invalid=invalid, parser=parser, **optional
                )
            elif given := _given(optional | {"parser": parser}):
                raise ValueError(
                    f"{', '.join(given)} came without predictions. Pass them to add_batch with their rows."
                )
            elif invalid is not None:
                self._counts.lenient |= _is_lenient(invalid, None, False)
            counts = self._seat.gather(self._counts) if self._seat else self._counts
        self._counts = Counts()
        if counts is None:
            return None
        counts = each_once(counts) if "ids" in counts.given else counts
        counts.check_shifted()
        scores = all_scores(counts, self._two_class)
        if self._may_hint and not scores["f1_neutral"]:
            self._hint_at_two_class(counts)
        if confidence is not None:
            scores |= intervals(counts, self._two_class, confidence, resamples, self.seed if seed is None else seed)
        return scores

    def compare(
        self,
        first: Values,
        second: Values,
        *,
        references: Values,
        folds: Values = None,
        targets: Values = None,
        groups: Values = None,
        invalid: str | None = None,
        parser: Parser | None = None,
        confidence: float = 0.95,
        resamples: int = RESAMPLES,
        seed: int | None = None,
    ) -> dict[str, float]:
        """Test two systems' predictions for the same rows against each other.

        For every key, returns KEY_difference (first minus second) with its _low and _high, KEY_p_bootstrap and
        KEY_p_randomization.
        """
        seed = self.seed if seed is None else seed
        check_settings(confidence, resamples, seed)
        optional = _given({"folds": folds, "targets": targets, "groups": groups})
        one = self._read(first, references, optional, invalid, parser)
        other = self._read(second, references, {}, invalid, parser)
        for rows in (one, other) if self._two_class else ():
            counts = Counts()
            counts.add(rows)
            counts.check_shifted()
        return paired_tests(one, other, self._two_class, confidence, resamples, seed)

    def read_answers(self, answers: Values, parser: Parser | None = None) -> list[dict[str, object]]:
        """How each free-text answer is read: its `stance`, or None, and the `rule` that decided."""
        names = {INVALID: None} | dict(enumerate(STANCE.names))
        values = list(map(scalar, unwrap(answers, "answers")))
        verdicts = (read_answer(value, STANCE, parser=parser or self._parser) for value in values)
        return [
            {"answer": value, "stance": names[label], "rule": rule}
            for value, (label, rule, _) in zip(values, verdicts, strict=True)
        ]

    @staticmethod
    def summarize(results: Sequence[Mapping[str, float]]) -> dict[str, float]:
        """The mean of separate folds' results, with each key's sample standard deviation as KEY_std."""
        return summarize(results)

    @staticmethod
    def welch(first: Sequence[float], second: Sequence[float]) -> float:
        """The climate paper's test on two lists of fold scores. It ignores the pairing; prefer `compare`."""
        return welch(first, second)

    def _read(
        self,
        predictions: Values,
        references: Values,
        optional: dict[str, Values],
        invalid: str | None,
        parser: Parser | None,
    ) -> Rows:
        lenient = _is_lenient(invalid, parser, self._lenient)
        return read_rows(predictions, references, optional, self._two_class, lenient, parser or self._parser)

    def _hint_at_two_class(self, counts: Counts) -> None:
        if len(counts) >= MANY_REFERENCES and not counts.total()[NEUTRAL].any():
            self._may_hint = False
            warnings.warn(
                f"None of the {len(counts):,} references is neutral, so f1, a mean over three classes, cannot pass "
                '66.67. For a two-class corpus, load this metric with the config "two_class".',
                stacklevel=3,
            )


def _given(inputs: dict[str, Values]) -> dict[str, Values]:
    return {name: values for name, values in inputs.items() if values is not None}


def _is_lenient(invalid: str | None, parser: Parser | None, default: bool) -> bool:
    if invalid not in (None, "error", "wrong"):
        raise ValueError(f'invalid is {invalid!r}; choose "error" or "wrong".')
    if parser is not None and (invalid == "error" or not callable(parser)):
        raise ValueError('parser must be a function from an answer to a label or None, and implies invalid="wrong".')
    return parser is not None or (default if invalid is None else invalid == "wrong")


def _check_average(average: str) -> None:
    """`evaluate.combine` hands every metric the argument that the stock f1 needs."""
    if average != "macro":
        raise ValueError(f'average is {average!r}, and this metric gives only "macro": each class counts the same.')
