import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataset_script.text.cleaning import strip
from dataset_script.text.twins import twin_groups

from ..made_up import sample

LONG = "Scientists have warned us for forty years and it is time to listen to what they say"
OTHER_END = "or so I hear from people who fly to every conference"
CHINESE = "科学家已经警告我们四十年了现在是时候听听他们怎么说了"
TAGS = "#ClimateAction #FridaysForFuture #ClimateStrike #PeopleNotProfit #EndFossilFuels"


def unrelated():
    texts = [text for text in map(strip, sample()["text"]) if len(text) > 80 and not {"@", "#", "…"} & {*text}]
    return [texts[row] for row in sorted(set(twin_groups(texts)))]


UNRELATED = unrelated()


@pytest.mark.parametrize(
    ("one", "other", "twins"),
    [
        ("It's hot!", "RT @a: its HOT https://t.co/x", True),
        (LONG, f"RT @a: {LONG[:70]}…", True),
        (LONG, f"RT @a: {LONG[:40]}…", True),
        (LONG, f"Study finds: {LONG}", True),
        (f"@a {LONG}", f"@b @c {LONG}", True),
        (LONG, f"As my neighbour told me again over the garden fence this very cold morning: {LONG}", True),
        (f"My aunt keeps on writing to everyone: {LONG}", f"Read on a wall near the old station today. {LONG}", True),
        (LONG, LONG.replace("Scientists", "Experts").replace("forty", "40"), True),
        (LONG, " and ".join(LONG.split(" and ")[::-1]), True),
        ("Coal has no future in this town #a #b", "@c Coal has no future in this town #other", True),
        (CHINESE, f"我觉得{CHINESE.replace('四十', '五十')}", True),
        (f"{LONG}, so I sold the car and now cycle to work in any weather", f"{LONG}, {OTHER_END}", False),
        (f"Coal has no future here {TAGS}", f"The river froze over again {TAGS}", False),
        ("Climate change is real", "Climate change is real and so are unicorns, my daughter says", False),
        ("I love global warming", "Love global warming.", True),
        (f"{LONG}, {OTHER_END}", f"Could not agree more with this one, my friends: {LONG[:75]}…", True),
        (
            "Week 74 #ClimateStrike in Lucknow #Fridays #Future",
            "Me too RT @a: Week 74 #ClimateStrike in Lucknow #Fridays #Future",
            True,
        ),
        (f"{TAGS} Week # 140", f"{TAGS} Week # 165", True),
        ("It is so very hot", "\U0001d5dc\U0001d601 is \U0001d600\U0001d5fc very hot", True),
        ("La energía eólica dañará más aves según él", "La energia eolica danara mas aves segun el", True),
        ("أزمة المناخ حقيقة", "ازمه المنـــاخ حقيقه", True),
        ("😂😂", "😂😂", True),
        ("It is hot", "It is not hot", False),
        ("😂😂", "🌍", False),
        ("https://t.co/x", "https://t.co/x", False),
        ("@examplehandle " * 6 + "yes it is", "@examplehandle " * 6 + "never", False),
    ],
)
def test_twins(one, other, twins):
    first, second = twin_groups([strip(one), strip(other)])
    assert (first == second) == twins


@pytest.mark.parametrize("letters", [1, 2])
def test_form_letters_are_not_twins_but_their_copies_are(letters):
    bodies = [text for text in map(strip, sample()["text"]) if len(text) > 80 and "@" not in text]
    bodies = [bodies[row] for row in sorted(set(twin_groups(bodies)))][:40]
    openings = [
        f"Dear minister, I write to you as a citizen about the new rule on {what}." for what in ("coal", "our cars")
    ]
    texts = [f"{openings[at % letters]} {body}" for at, body in enumerate(bodies)]
    groups = twin_groups([*texts, texts[0].upper(), texts[1][:130] + "…"])
    assert groups.tolist() == [*range(40), 0, 1]
    assert set(twin_groups([f"{LONG} via @reader{n}" for n in range(40)])) == {0}


def test_a_forms_bare_opening_does_not_join_its_letters():
    texts = [LONG, f"{LONG[:60]}…", *(f"{LONG}. {body}" for body in UNRELATED[:30])]
    assert twin_groups(texts).tolist() == [0, 0, *range(2, 32)]


def test_any_number_of_long_lead_ins_hide_no_twin():
    quotes = [f"{lead} {UNRELATED[-at]} {LONG}" for at, lead in enumerate(UNRELATED[:40], 1)]
    assert set(twin_groups([*quotes, LONG])) == {0}


@given(st.integers(0, len(UNRELATED) - 1), st.integers(0, 2**32), st.sampled_from(["swap", "drop", "add", "cut"]))
def test_a_slightly_changed_text_finds_its_original_and_no_other(row, seed, change):
    words = UNRELATED[row].split()
    at = random.Random(seed).randrange(len(words))
    changed = {
        "swap": [*words[:at], "other", *words[at + 1 :]],
        "drop": words[:at] + words[at + 1 :],
        "add": [*words[:at], "quite", "truly", *words[at:]],
        "cut": [UNRELATED[row][: 45 + at] + "…"],
    }[change]
    assert twin_groups([*UNRELATED, " ".join(changed)]).tolist() == [*range(len(UNRELATED)), row]


@given(st.permutations(range(60)))
def test_the_order_of_the_rows_does_not_matter(order):
    texts = [strip(text) for text in sample()["text"].sort_values()[:60]]
    groups, shuffled = twin_groups(texts)[order], twin_groups([texts[row] for row in order])
    assert (groups[:, None] == groups).tolist() == (shuffled[:, None] == shuffled).tolist()


@pytest.mark.parametrize("count", [12, 60])
def test_a_footer_or_a_short_stock_opening_joins_nothing(count):
    footer = "Download our free app today to get more stories like this one on your phone."
    opening = "Thank you for the opportunity to comment on this proposal."
    texts = [f"Yes. {footer}", *(f"{text} {footer}" for text in UNRELATED[:count])]
    assert len(set(twin_groups(texts))) == len(texts)
    texts = [opening, *(f"{opening} {text}" for text in UNRELATED[:count])]
    assert len(set(twin_groups(texts))) == len(texts)


def test_a_signature_does_not_join_long_texts():
    texts = [f"{' '.join(UNRELATED[at : at + 4])} {LONG}" for at in range(0, 24, 4)]
    assert len(set(twin_groups(texts))) == len(texts)
