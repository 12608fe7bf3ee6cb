import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataset_script.text.cleaning import clean, strip
from dataset_script.text.sentiment import vote
from dataset_script.text.twins import twin_groups
from dataset_script.topics.words import topic_words

from ..made_up import sample

LONG = "Scientists have warned us for forty years and it is time to listen to what they say"


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("RT @name: Hot &amp; dry https://t.co/abc #SemST", "Hot & dry"),
        ("RT @a: RT @b: it is\n\nhere htt…", "it is here"),
        ("itÃ¢â‚¬â„¢s real", "it's real"),
        ("#ClimateChange and #globalwarming", "Climate Change and global warming"),
        ("@realDonaldTrump #MAGA #Hillary2016", "real Donald Trump MAGA Hillary 2016"),
        ("#one#Two", "one Two"),
        ("write to me@example.org", "write to me@example.org"),
        ("ART is 30°C in São Paulo, não?", "ART is 30°C in São Paulo, não?"),
        ("#変動 気候 😂", "変動 気候 😂"),
        ("https://t.co/abc", ""),
        ("看这个https://t.co/abc我反对", "看这个 我反对"),
        ("see https://t.co/abc—terrible idea", "see —terrible idea"),
    ],
)
def test_cleaning(text, cleaned):
    assert clean(strip(text)) == cleaned


def test_hidden_hashtags_and_topic_words():
    text = "@examplenews the #actonclimate #CarbonTax isn't Trump's 2017 plan for wi…"
    assert "act" not in clean(text, {"actonclimate"})
    assert topic_words(text, {"actonclimate"}) == ["carbon", "tax", "trump", "plan"]


@pytest.mark.parametrize(
    ("one", "other", "twins"),
    [
        ("It's hot!", "RT @a: its HOT https://t.co/x", True),
        (LONG, f"RT @a: {LONG[:70]}…", True),
        (LONG, f"RT @a: {LONG[:40]}…", True),
        (LONG, f"Study finds: {LONG}", True),
        (f"@a {LONG}", f"@b @c {LONG}", True),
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


@given(st.lists(st.text(max_size=80), min_size=1, max_size=8))
def test_any_text_is_cleaned_to_one_line_and_is_its_retweets_twin(texts):
    stripped = [strip(f"word {text}") for text in texts] + [
        strip(f"RT @a: word {text} https://t.co/x") for text in texts
    ]
    groups = twin_groups(stripped)
    assert list(groups[: len(texts)]) == list(groups[len(texts) :])
    assert all(clean(text) == " ".join(clean(text).split()) for text in stripped)


def test_sentiment_is_the_majority_of_three_lexicons():
    from afinn import Afinn
    from numpy import sign
    from textblob import TextBlob
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    texts, vader, afinn, ties = sample()["text"].tolist(), SentimentIntensityAnalyzer(), Afinn(), 0
    for text, label in zip(texts, vote(texts), strict=True):
        compound = vader.polarity_scores(text)["compound"]
        votes = [
            sign(compound) * (abs(compound) >= 0.05),
            sign(TextBlob(text).polarity),
            sign(afinn.score_with_wordlist(text)),
        ]
        ties += len(set(votes)) == 3
        assert label - 1 == (0 if len(set(votes)) == 3 else max(votes, key=votes.count))
    assert ties


@pytest.mark.parametrize("text", ["PÍŠE VÍŽ BLÍŽE", "¿SÍ¿ AQUÍ¿qué", "NÃO À maïs þaðan", "Їжак Ελλάδα می‌خواهم İĞNE"])
def test_cleaning_leaves_other_languages_whole(text):
    assert clean(strip(text)) == text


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
