import gzip
import json

import pandas as pd
import pytest

import stance_eval
from dataset_script.corpora import tweets
from dataset_script.errors import StanceEvalError
from dataset_script.files.header import Wanted
from dataset_script.files.stream import Stream
from dataset_script.files.tweet_fields import COLUMN_NAMES
from stance_eval.labelling.posts import Posts

from .. import made_up
from ..conftest import contents
from .leaks import configs

ID, OTHER = "921191642844954625", "1422548442665177089"
WHOLE, CUT = "The whole text,\nwith &amp; in it", "The whole…"
RETWEET, CUT_RETWEET = f"RT @a: {WHOLE}", f"RT @a: {CUT}"
REFERENCE = {"type": "retweeted", "id": "5"}


def line(value):
    return json.dumps(value) + "\n"


SHAPES = {
    "v1.1": (line({"id": 9.2e17, "id_str": ID, "text": WHOLE}), WHOLE),
    "v1.1 full_text": (line({"id_str": ID, "text": CUT, "full_text": WHOLE}), WHOLE),
    "v1.1 extended": (
        line({"id_str": ID, "text": CUT, "truncated": True, "extended_tweet": {"full_text": WHOLE}}),
        WHOLE,
    ),
    "v1.1 retweet": (
        line({"id_str": ID, "full_text": CUT_RETWEET, "truncated": False, "retweeted_status": {"full_text": WHOLE}}),
        RETWEET,
    ),
    "v1.1 quote": (line({"id_str": ID, "text": WHOLE, "quoted_status": {"text": "other"}}), WHOLE),
    "v2 page": (
        line(
            {
                "data": [{"id": ID, "text": CUT_RETWEET, "referenced_tweets": [REFERENCE]}],
                "includes": {
                    "tweets": [{"id": "4", "text": "no"}, {"id": "5", "text": CUT, "note_tweet": {"text": WHOLE}}]
                },
            }
        ),
        RETWEET,
    ),
    "v2 stream": (line({"data": {"id": ID, "text": CUT, "note_tweet": {"text": WHOLE}}}), WHOLE),
    "v2 flat": (line({"id": ID, "text": CUT_RETWEET, "referenced_tweets": [REFERENCE | {"text": WHOLE}]}), RETWEET),
    "v2 reply": (line({"id": ID, "text": WHOLE, "referenced_tweets": [{"type": "replied_to", "text": "no"}]}), WHOLE),
    "indented": (json.dumps({"data": [{"id": ID, "text": WHOLE}]}, indent=2), WHOLE),
    "array": (json.dumps([{"id": int(ID), "text": WHOLE}]), WHOLE),
    "array, cut off": (json.dumps([{"id": int(ID), "text": WHOLE}, {"id": 1}])[:-4], WHOLE),
    "half an emoji": (line({"id": ID, "text": "cut \ud83d"}), "cut \ufffd"),
    "Hydrator CSV": (f'coordinates,id,text\n,{ID},"{WHOLE}"\n,{OTHER},"half', WHOLE),
    "twarc-csv": (f'id,text\n{ID},"The whole text,\\nwith &amp; in it"\n', WHOLE),
    "twarc-csv, as JSON": (pd.DataFrame({"id": [ID], "text": [json.dumps(WHOLE)]}).to_csv(), WHOLE),
    "rtweet": (f'status_id,text\nx{ID},"{WHOLE}"\n', WHOLE),
    **{
        f"pandas, {way}": (pd.DataFrame({"id": [ID, "1"], "rawContent": [WHOLE, "x"]}).to_json(orient=way), WHOLE)
        for way in ("columns", "split", "index")
    },
    "TSV": (f'Tweet_ID\ttext\tfull_text\n{ID}\t{CUT}\t"{WHOLE}"\n', WHOLE),
    "Parquet": (pd.DataFrame({"id": [int(ID)], "text": [WHOLE]}).to_parquet(), WHOLE),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_whole_text_is_taken(tmp_path, shape, pack):
    content, expected = SHAPES[shape]
    (tmp_path / "dump").write_bytes(pack(content if isinstance(content, bytes) else content.encode()))
    assert tweets.read_tweets([tmp_path / "dump"], {ID, OTHER})[0] == {ID: expected}


def timeline(text, key=ID, **legacy):
    """A tweet as X's own pages get it."""
    return {"__typename": "Tweet", "rest_id": key, "legacy": {"id_str": key, "full_text": text, **legacy}}


def captured(tweet):
    return {"id": 3, "item_id": ID, "source_platform": "twitter.com", "data": tweet}


LONG = {"note_tweet": {"note_tweet_results": {"result": {"id": "Tm90ZQ==", "text": WHOLE}}}}
ORIGINAL = {"result": {"__typename": "TweetWithVisibilityResults", "tweet": timeline(CUT, "5") | LONG}}
# Model-written, from the tools' sources and documentation.
TOOLS = {
    "X, long": ({"id": ID, "text": CUT, "note_post": {"text": WHOLE}}, WHOLE),
    "X, repost": (
        {
            "data": {"id": ID, "text": CUT_RETWEET, "referenced_posts": [REFERENCE]},
            "includes": {"posts": [{"id": "4", "text": "no"}, {"id": "5", "text": CUT, "note_post": {"text": WHOLE}}]},
        },
        RETWEET,
    ),
    "v1.1": (
        {"id_str": ID, "text": CUT_RETWEET, "retweeted_status": {"text": CUT, "extended_tweet": {"full_text": WHOLE}}},
        RETWEET,
    ),
    "twscrape": ({"id": int(ID), "id_str": ID, "rawContent": WHOLE, "quotedTweet": {"rawContent": "no"}}, WHOLE),
    "snscrape": ({"id": int(ID), "content": CUT_RETWEET, "retweetedTweet": {"id": 5, "content": WHOLE}}, RETWEET),
    "Zeeschuimer": (captured(timeline(WHOLE) | {"quoted_status_result": {"result": timeline("no", "5")}}), WHOLE),
    "Zeeschuimer, long": (captured(timeline("The whole https://t.co/a") | LONG), WHOLE),
    "Zeeschuimer, retweet": (captured(timeline(CUT_RETWEET, retweeted_status_result=ORIGINAL)), RETWEET),
    "4CAT": ({"id": ID, "thread_id": OTHER, "body": WHOLE, "is_retweet": "no"}, WHOLE),
    "Apify": ({"type": "tweet", "id": ID, "text": CUT, "fullText": WHOLE, "retweetCount": 2}, WHOLE),
    "Apify, the other way": ({"id": ID, "text": WHOLE, "fullText": "The whole https://t.co/a"}, WHOLE),
    "Apify, escaped": ({"id": ID, "text": "Q&A on it all", "fullText": "Q&amp;A https://t.co/a"}, "Q&A on it all"),
    "a long reply": (captured(timeline("@a @b The whole https://t.co/a") | LONG), WHOLE),
    "Apify, retweet": (
        {"id": ID, "text": CUT_RETWEET, "retweet": {"id": "5", "text": CUT, "fullText": WHOLE}},
        RETWEET,
    ),
    "a comment on a retweet": ({"id": ID, "text": WHOLE, "retweet": {"text": "What the other one said"}}, WHOLE),
    "a whole retweet of a cut original": ({"id": ID, "text": RETWEET, "retweet": {"text": CUT}}, RETWEET),
}
SAVED_AS = {
    "lines": lambda record: line(record).encode(),
    "archive": lambda record: f"window.YTD.tweets.part0 = {json.dumps([record], indent=2)}".encode(),
    "flat lines": lambda record: pd.json_normalize(record).to_json(orient="records", lines=True).encode(),
    "cells": lambda record: pd.DataFrame([record]).to_csv(index=False).encode(),
    "dots": lambda record: pd.json_normalize(record).to_csv().encode(),
    "slashes": lambda record: pd.json_normalize(record, sep="/").rename(columns=str.upper).to_csv(sep=";").encode(),
    "parquet": lambda record: pd.DataFrame([record]).to_parquet(),
}


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("tool", TOOLS)
def test_each_tools_output_in_each_form_for_build_and_label(tmp_path, tool, form):
    record, expected = TOOLS[tool]
    (path := tmp_path / "dump").write_bytes(SAVED_AS[form](record))
    assert tweets.read_tweets([path], {ID}) == ({ID: expected}, {tweets.MATCHED: 1})
    rows = next((stream := Stream(path, Wanted(COLUMN_NAMES, answers=True))).chunks())
    assert Posts.of(stream, rows, list(rows[0]), None, "", None, False).texts(rows) == ([expected], 0)


@pytest.mark.parametrize(
    "page",
    [
        {"data": [{"id": ID, "text": RETWEET}], "meta": {}, "collected": "today"},
        {"statuses": [{"id_str": ID, "text": RETWEET}], "search_metadata": {}},
        {"tweets": [{"id": ID, "text": RETWEET}], "has_next_page": False},
        {"id": ID, "text": RETWEET, "data": [{"id": OTHER, "text": "a row's own list"}]},
    ],
)
def test_pages_are_unwrapped(tmp_path, page):
    assert tweets.read_tweets([made_up.write_lines(tmp_path / "a", [page])], {ID, OTHER})[0] == {ID: RETWEET}


def test_a_table_says_which_texts_are_cut(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text,truncated\n{ID},a,False\n{OTHER},b,TRUE\n")
    assert tweets.read_tweets([tmp_path / "a.csv"], {ID, OTHER})[1][tweets.SHORTENED] == 1


def test_noise_is_counted_and_the_whole_text_wins_in_any_order(tmp_path):
    noisy, whole = tmp_path / "noisy.json", tmp_path / "whole.json.gz"
    values = [{"id": ID, "text": CUT_RETWEET}, {"id": OTHER, "text": CUT, "truncated": True}, {"id": "7", "text": "x"}]
    noisy.write_text("".join(map(line, [*values, {"errors": [{}]}])) + 'Rate limit\n\n{"id": "1", "te')
    whole.write_bytes(gzip.compress(line({"id": ID, "text": RETWEET}).encode())[:-4])
    for order in ([noisy, whole], [whole, noisy]):
        texts, counts = tweets.read_tweets(order, {ID, OTHER})
        assert texts == {ID: RETWEET, OTHER: CUT}
        kinds = (tweets.MATCHED, tweets.REPEATED, tweets.UNRELATED, tweets.ERRORS, tweets.UNREADABLE, tweets.SHORTENED)
        assert counts == dict(zip(kinds, (2, 1, 1, 1, 3, 1), strict=True))


@pytest.mark.parametrize(
    "damaged", ["9.21192E+17", "7.9E+017", "921191642844954000", "921191642844955000", str(int(float(ID)))]
)
def test_damaged_ids_are_named(tmp_path, damaged):
    (tmp_path / "a.csv").write_text(f"id,text\n{damaged},x\n{OTHER},y\n")
    with pytest.raises(StanceEvalError, match=r"a\.csv.*spreadsheet"):
        tweets.read_tweets([tmp_path / "a.csv"], {ID, OTHER})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,x\n", "No tweet in"),
        (f"{ID}\n", "needs an `id` column"),
        (f'[{{"id": {ID}, "text": "x"}}, oops, {{"id": {OTHER}, "text": "y"}}]', "item 2: .*the rest cannot be read"),
    ],
)
def test_useless_files(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(StanceEvalError, match=message):
        tweets.read_tweets([tmp_path / "a.csv"], {ID})


def test_hydrated_climate(built, made_up_sources, tmp_path, cli):
    stance_eval.build("climate", sources=made_up_sources, out=tmp_path / "ids")
    ids, rows = (
        pd.concat(f["validation"] for f in configs(d, "climate")).set_index("id") for d in (tmp_path / "ids", built)
    )
    assert rows["fold"].equals(ids["fold"][rows.index])
    assert sorted(cli("missing", "--dataset", built).split()) == made_up.climate()["id"][-20:].tolist()
    tagged = rows[rows["text"].str.contains("#ClimateHoax|#ActOnClimate")]
    assert len(tagged) and not tagged["clean_text"].str.contains("Climate Hoax|Act On Climate").any()
    dump = made_up.write_lines(tmp_path / "few.json", made_up.tweets()[:3])
    assert "only 3 rows with text" in cli(
        "build", "--tweets", dump, "--sources", made_up_sources, "--out", tmp_path / "ids", fails=True
    )


@pytest.mark.slow
def test_a_second_round_adds_to_the_first(made_up_sources, tmp_path, cli):
    def build(out, *tweets, **options):
        return stance_eval.build(tweets=tweets, sources=made_up_sources, out=tmp_path / out, **options)

    records = made_up.tweets()
    cut = [record | {"full_text": "RT @a: cut…"} for record in records[:9:2]]
    first = made_up.write_lines(tmp_path / "a.json", records[::2])
    second = made_up.write_lines(tmp_path / "b.json", records[1::2] + cut)
    build("both", first, second)
    build("rounds", first)
    assert build("rounds", second).corpora["climate"]["texts"] == len(records)
    assert contents(tmp_path / "rounds/climate") == contents(tmp_path / "both/climate")
    assert build("rounds", second).unchanged == build("rounds", first).unchanged == ["climate"]
    assert build("both", first, replace=True).corpora["climate"]["texts"] == len(records[::2])
    (tmp_path / "both/climate/fold1/validation.parquet").write_text("damaged")
    with pytest.raises(StanceEvalError, match="its texts cannot be kept"):
        build("both", second)


def test_any_first_part_of_the_missing_ids_is_stratified(real):
    rows = pd.concat(fold["validation"] for fold in configs(real, "climate")).set_index("id")
    ids, shares = stance_eval.missing_ids(real), rows.value_counts(["fold", "stance"], normalize=True)
    for size in (50, 1_000, 14_557):
        counts = rows.loc[ids[:size]].value_counts(["fold", "stance"])
        assert (abs(counts - size * shares) < 1.5).all()
    assert sorted(ids) == sorted(rows.index) and ids[:50] != sorted(ids[:50], key=list(rows.index).index)


def test_a_later_round_corrects_a_text_but_does_not_spoil_one(tmp_path):
    worse = [CUT, WHOLE[:9], "The whole https://t.co/a", "[deleted]", "NA"]
    worse.append("@a's account is temporarily unavailable because it violates the Twitter Media Policy. Learn more.")
    for text, kept in (("Hoax!", "Hoax!"), *((text, WHOLE) for text in worse)):
        dump = made_up.write_lines(tmp_path / "a.json", [{"id": ID, "text": text}, {"id": OTHER, "text": "x"}])
        assert tweets.read_tweets([dump], {ID, OTHER}, earlier={ID: WHOLE})[0][ID] == kept
    (tmp_path / "a.csv").write_text(f'id,text\n{ID},"open\n{OTHER},shut"\n')
    with pytest.raises(StanceEvalError, match="a stray quote joins"):
        tweets.read_tweets([tmp_path / "a.csv"], {ID, OTHER})
