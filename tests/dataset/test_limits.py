"""Files that are too large, too deep or damaged, through both readers. The limits are the real ones."""

import gzip
import io
import json
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dataset_script.corpora.tweets import read_tweets
from dataset_script.errors import StanceEvalError
from dataset_script.files.formats import read_table

from .test_reading import SAVED
from .test_tweets import ID, SHAPES


def as_table(path):
    return [column.text for column in read_table(path).columns]


def as_dump(path):
    return read_tweets([path], {ID, "8"})[0]


def parquet(column):
    pq.write_table(pa.table({"text": column}), data := io.BytesIO(), store_schema=False)
    return data.getvalue()


def workbook_that_unpacks_to(size):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as book:
        book.writestr("xl/sharedStrings.xml", "")
        book.infolist()[0].file_size = size
    return data.getvalue()


def tweet(text="x", depth=1):
    return f'{{"id": "{ID}", "text": "{text}", "more": {"[" * depth}{"]" * depth}}}'


PAST_FOR_BOTH = {
    "line 1 .* 1,024 levels": lambda: tweet(depth=1_024),
    "item 2 .* 1,024 levels": lambda: f"[{tweet()}, {'[' * 10**6}",
    "line 2 .* characters in a line": lambda: f"{tweet()}\n{tweet('x' * 2**25)}",
    "line 3 .* characters in a line": lambda: "id,text\n1,x\n" + "x," * 2**25,
    "item 1 .* characters in a line or JSON item": lambda: f"[{tweet('x' * 2**26)}]",
}
PAST_FOR_TABLES = [
    ("1,073,741,824 bytes", lambda: gzip.compress(bytes(2**20)) * 1_025),
    ("1,073,741,824 bytes", lambda: workbook_that_unpacks_to(2**30 + 1)),
    ("1,073,741,824 bytes", lambda: parquet(pa.DictionaryArray.from_arrays(np.zeros(10**6, "i1"), ["x" * 50_000]))),
    ("10,000,000 rows", lambda: b"text\r" + b"x\r" * 10_000_001),
    ("10,000,000 rows", lambda: gzip.compress(b'{"text": 0}\n' * 10**6) * 11),
    ("10,000,000 rows", lambda: parquet(np.zeros(10_000_001, bool))),
    ("100,000,000 cells", lambda: b"id,text" + b"," * 10**5 + b"\n" + b"1,x\n" * 1_001),
]


@pytest.mark.parametrize("read", [as_table, as_dump])
@pytest.mark.parametrize("message", PAST_FOR_BOTH)
@pytest.mark.slow
def test_a_record_past_a_limit_is_refused(tmp_path, read, message):
    (path := tmp_path / "file").write_bytes(gzip.compress(PAST_FOR_BOTH[message]().encode(), 1))
    with pytest.raises(StanceEvalError, match=f"file, {message}"):
        read(path)


@pytest.mark.parametrize(("message", "make"), PAST_FOR_TABLES)
@pytest.mark.slow
def test_a_table_past_a_limit_is_refused(tmp_path, message, make):
    (path := tmp_path / "file").write_bytes(make())
    with pytest.raises(StanceEvalError, match=f"file is past the limit of {message}"):
        as_table(path)


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_a_long_post_on_a_large_deep_page_is_read(tmp_path, form):
    others = [{"id": str(number), "text": "y" * 25_000} for number in range(100, 500)]
    page = f'{{"data": [{tweet("x" * 50_000, depth=1_000)}], "includes": {json.dumps({"tweets": others})}}}'
    (path := tmp_path / "file").write_text(form.format(page))
    assert as_dump(path) == {ID: "x" * 50_000}
    path.write_text(form.format(tweet("x" * 50_001)))
    with pytest.raises(StanceEvalError, match=f"tweet {ID} is past the limit of 50,000 characters"):
        as_dump(path)


FILES = [*SAVED.values(), *(content for content, _ in SHAPES.values())]
SCRAPS = st.sampled_from([*(bytes([mark]) for mark in b'",;\t\r\n[]{}:\\\0\xff9'), b"null", b"1e999", b"\\ud83d"])
EDITS = st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 5, 10**6]), SCRAPS | st.binary(max_size=3)))


@settings(max_examples=400)
@given(st.sampled_from(range(len(FILES))), EDITS)
def test_a_damaged_file_gives_text_or_a_message_that_names_it(tmp_path_factory, number, edits):
    content = bytearray(FILES[number] if isinstance(FILES[number], bytes) else FILES[number].encode())
    for where, length, scrap in edits:
        start = int(where * len(content))
        content[start : start + length] = scrap
    (path := tmp_path_factory.getbasetemp() / "damaged").write_bytes(content)
    for read in (as_table, lambda path: [list(as_dump(path).values())]):
        try:
            columns = read(path)
        except StanceEvalError as error:
            assert str(path) in str(error)
        else:
            assert len(set(map(len, columns))) <= 1
            assert all(pa.array(column, pa.string()).null_count == 0 for column in columns)
