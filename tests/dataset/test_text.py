import pytest
import wordninja
from hypothesis import given
from hypothesis import strategies as st

from dataset_script.text.cleaning import clean, strip
from dataset_script.text.segmenting import segment
from dataset_script.text.twins import twin_groups
from dataset_script.topics.words import topic_words


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("RT @name: Hot &amp; dry https://t.co/abc #SemST", "Hot & dry"),
        ("RT @a: RT @b: it is\n\nhere htt…", "it is here"),
        ("itÃ¢â‚¬â„¢s real", "it's real"),
        ("voilÃ", "voilà"),
        ("ATÉ AMANHÃ", "ATÉ AMANHÃ"),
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
    assert topic_words("Mail jane.doe@example.org 气候变化 today") == ["mail", "气候", "候变", "变化", "today"]


@given(st.lists(st.text(max_size=80), min_size=1, max_size=8))
def test_any_text_is_cleaned_to_one_line_and_is_its_retweets_twin(texts):
    stripped = [strip(f"word {text}") for text in texts] + [
        strip(f"RT @a: word {text} https://t.co/x") for text in texts
    ]
    groups = twin_groups(stripped)
    assert list(groups[: len(texts)]) == list(groups[len(texts) :])
    assert all(clean(text) == " ".join(clean(text).split()) for text in stripped)


@pytest.mark.parametrize("text", ["PÍŠE VÍŽ BLÍŽE", "¿SÍ¿ AQUÍ¿qué", "NÃO À maïs þaðan", "Їжак Ελλάδα می‌خواهم İĞNE"])
def test_cleaning_leaves_other_languages_whole(text):
    assert clean(strip(text)) == text


@given(
    st.lists(
        st.sampled_from(["the", "RAPIST", "global", "warming", "Is", "a", "hoax", "xq", "zzj", "now", "here"]),
        min_size=1,
    )
)
def test_words_are_found_as_by_wordninja(words):
    assert segment("".join(words)) == wordninja.split("".join(words))
