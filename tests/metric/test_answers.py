import json
from pathlib import Path

import evaluate
import pytest
from hypothesis import given
from hypothesis import strategies as st

import stance_eval
from metric_script.answers import read_answer
from metric_script.labels import INVALID, STANCE

FORMS = [
    "**{}**.",
    "Stance: {}\nReason: it argues against the critics and is far from neutral.",
    "The author rails against cars and seems to favor nothing. Final answer: {}",
    "It could be against, or in favor. So the answer is '{}'.",
    "<think>Stance: against? No, favor. Or neutral.</think>\n{}",
    '```json\n{{"reason": "label: against", "stance": "{}"}}\n```',
    "<reasoning>Not neutral.</reasoning><answer>{}</answer>",
    "\\boxed{{\\text{{{}}}}}",
    "{}, because the post speaks against delays",
    "{}\n\nTweet: Ban them all\nStance: against",
    "Answer: neutral\nWait, let me reconsider.\nAnswer: {}",
    "Out of favor, against and neutral, I would classify it as {}.",
    "Some filler that is no verdict. " * 2_000 + "Stance: {}",
]


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form[:30])
@pytest.mark.parametrize(("word", "label"), [("None", 0), ("AGAINST", 1), ("in favor", 2)])
def test_a_verdict_is_read(form, word, label):
    assert read_answer(form.format(word), STANCE).label == label


@pytest.mark.parametrize(
    "answer",
    [
        "I can't help with that, as it goes against my policy.",
        "As an assistant I must remain neutral.",
        "Do me a favor.",
        "The tweet is hardly in favor of the plan.",
        "The tweet is anything but neutral.",
        "I cannot help with that. It is against my guidelines.",
        "Sentiment: neutral",
        "None of this is clear to me.",
        "I doubt that the author is in favor.",
        "Is the stance against?",
        "If it is sarcasm, the stance is against.",
        "Favor: praises it\nAgainst: attacks it\nNeutral: neither",
        "Stance: favor\nStance: against",
        "<think>So the answer is favor, unless",
        "The post lists a point against the plan and reaches no verdict.",
    ],
)
def test_no_verdict_is_made_up(answer):
    assert read_answer(answer, STANCE).label == INVALID


@given(
    st.lists(st.sampled_from([*"\n\"'<>[]{}():.,|*\\ İ", "favor", "against", "none", "stance", "is", "A", "<think>"]))
)
def test_any_text_is_read_or_left(pieces):
    assert read_answer("".join(pieces), STANCE, {"a": 2}).label in (0, 1, 2, INVALID)


def test_answers_that_the_rules_were_not_written_for():
    """The answers and their verdicts are model-written. docs/performance.md gives the rates."""
    lines = Path(__file__).with_name("model_written_answers.jsonl").read_text("utf-8").splitlines()
    rows = [(read_answer(row["answer"], STANCE).label, STANCE.read(row["verdict"])) for row in map(json.loads, lines)]
    assert sum(read not in (right, INVALID) for read, right in rows) < 0.005 * len(rows)
    assert sum(read == right != INVALID for read, right in rows) > 0.9 * sum(right != INVALID for _, right in rows)


def test_a_users_parser():
    metric = evaluate.load(stance_eval.METRIC, parser={"yes": "favor", "favor": 1}.get)
    metric.add(prediction="yes", reference=2)
    metric.add(prediction="favor", reference=1)
    assert metric.compute(predictions=["against"], references=[1])["invalid_rate"] == pytest.approx(100 / 3)
    assert metric.read_answers(["yes"]) == [{"answer": "yes", "stance": "in favor", "rule": "your parser"}]
    with pytest.raises(ValueError, match="The parser gave 'HM'"):
        metric.compute(predictions=["hm"], references=[1], parser=str.upper)
