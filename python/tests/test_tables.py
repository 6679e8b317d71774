import datetime
import decimal
import hashlib

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import tamecert

KINDS = {
    "float": ([0.1, np.nan, np.inf], [0.1, None, np.inf]),
    "single": (np.array([0.1, 1, 2], "float32"), [float(np.float32(0.1)), 1, 2]),
    "nullable": (pd.array([2**62 + 1, None, -1], "Int64"), [2**62 + 1, None, -1]),
    "unsigned": (np.array([2**64 - 1, 0, 1], "uint64"), [2**64 - 1, 0, 1]),
    "huge": (np.array([2**70, 0, None], object), [str(2**70), "0", None]),
    "truth": (pd.array([True, None, False], "boolean"), [True, None, False]),
    "text": (["NA", None, ""], ["NA", None, ""]),
    "unicode": (pd.array(["é\n😀", " a\0", None], "string"), ["é\n😀", " a\0", None]),
    "category": (pd.Categorical(["b", None, "NA"], ["z", "b", "NA"]), ["b", None, "NA"]),
    "codes": (pd.Categorical([30, None, 10]), [30, None, 10]),
    "bands": (pd.cut([1, 5, 99], [0, 2, 6]), ["(0, 2]", "(2, 6]", None]),
    "arrow": (pd.array([1, None, 3], "int32[pyarrow]"), [1, None, 3]),
    "time": (
        pd.to_datetime(["2020-01-02 03:04", None, "2021-01-01 00:00"]),
        ["2020-01-02T03:04:00", None, "2021-01-01T00:00:00"],
    ),
    "day": ([datetime.date(2020, 1, 2), None, None], ["2020-01-02", None, None]),
    "money": ([decimal.Decimal("1.10"), None, None], ["1.10", None, None]),
    "nothing": ([None] * 3, [None] * 3),
    "bytes": ([b"\xff", b"", None], [b"\xff", b"", None]),
    "list": ([[1.5, 2], [3, 4], [5, 6]], [[1.5, 2], [3, 4], [5, 6]]),
    "cube": (list(np.arange(36).reshape(3, 2, 3, 2)), np.arange(36).reshape(3, 2, 3, 2).tolist()),
}


def every_kind():
    return pd.DataFrame({name: given for name, (given, _) in KINDS.items()}).set_axis(pd.Index([7, 7, 1], name="visit"))


def test_pyarrow_reads_every_value_back():
    path = tamecert.save(every_kind(), "t.parquet")
    assert pq.read_table(path).to_pydict() == {**{name: read for name, (_, read) in KINDS.items()}, "visit": [7, 7, 1]}
    assert list(pd.read_parquet(path).index) == [7, 7, 1]


def test_the_bytes_never_change():
    """Certificates that were made from a DataFrame hold this digest, so it is never to be updated."""
    assert (
        hashlib.sha256(tamecert.save(every_kind(), "t.parquet").read_bytes()).hexdigest()
        == "eb756f5cf9fc81d0d7638bc8b31a89a779b7983d7685ff13ed0f6dd2a5af9029"
    )


def test_many_pages_and_row_groups():
    random = np.random.default_rng(0)
    size = 70_001
    frame = pd.DataFrame({"text": [None if row % 7 == 0 else f"{row:040}" for row in range(size)]})
    frame["vector"] = list(random.normal(size=(size, 5)))
    frame["label"] = random.random(size) < 0.5
    read = pq.read_table(tamecert.save(frame, "t.parquet")).to_pydict()
    assert read["text"] == [None if row % 7 == 0 else f"{row:040}" for row in range(size)]
    assert np.array_equal(read["vector"], np.stack(frame["vector"]))
    answers = random.random(size) < 0.5
    result = tamecert.evaluate("model.pkl", frame, predictions=answers)
    assert result.results[0]["estimate"] == pytest.approx(np.mean(answers == frame["label"]))


def test_the_command_reads_every_kind():
    frame = pd.concat([every_kind().drop(columns="bytes")] * 10).assign(label=[0, 1, 1] * 10)
    plan = {"metrics": [{"metric": "accuracy", "by": [name]} for name in ("category", "nullable", "unsigned", "visit")]}
    results = tamecert.evaluate("model.pkl", frame, predictions=[0, 0, 1] * 10, plan=plan).results
    found = [{group["group"][0]: group["estimate"] for group in result["groups"]} for result in results]
    assert (found[0]["b"], found[0]["NA"], len(found[0])) == (1, 1, 3)
    assert str(2**62 + 1) in found[1] and str(2**64 - 1) in found[2]
    assert found[3] == {"7": 0.5, "1": 1}


@pytest.mark.parametrize(
    "frame, cause",
    [
        (pd.DataFrame({"a": [1, "1"]}), "integers and text"),
        (pd.DataFrame({"a": [[1], [1, 2]]}), "one shape"),
        (pd.DataFrame({"a": [[1], None]}), "some rows have none"),
        (pd.DataFrame({"a": [{}, {}]}), "dict"),
        (pd.DataFrame({"a": [1j]}), "complex"),
        (pd.DataFrame([[1, 2]], columns=[1, "1"]), "two columns"),
        (pd.DataFrame({"a": [1]}, index=pd.Index([2], name="a")), "two columns"),
        (pd.DataFrame({"a": []}), "empty"),
        (np.zeros((2, 2)), "DataFrame"),
    ],
)
def test_what_a_table_cannot_hold_is_refused(frame, cause, tmp_path):
    with pytest.raises(tamecert.TamecertError, match=cause):
        tamecert.save(frame, "t.parquet")
    assert not (tmp_path / "t.parquet").exists()


def test_save_replaces_nothing(rows):
    before = tamecert.save(rows, "t.parquet").read_bytes()
    assert tamecert.save(rows, "t.parquet").read_bytes() == before
    with pytest.raises(tamecert.TamecertError, match="exists"):
        tamecert.save(rows[:5], "t.parquet")
