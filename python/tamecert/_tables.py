"""Takes the columns out of a DataFrame or an array of predictions, and changes no value."""

from __future__ import annotations

import datetime
import decimal
import sys
from typing import Any

import numpy as np

from ._errors import usage
from ._parquet import Array, Column


def is_pandas(value: object, kind: str) -> bool:
    return "pandas" in sys.modules and isinstance(value, getattr(sys.modules["pandas"], kind))


def kind_of(value_type: type) -> str:
    kinds: dict[str, tuple[type, ...]] = {
        "text": (str,),
        "truth values": (bool, np.bool_),
        "dates": (datetime.date, datetime.time),
        "spans": (datetime.timedelta, np.timedelta64),
        "integers": (int, np.integer),
        "floats": (float, np.floating),
        "decimals": (decimal.Decimal,),
        "bytes": (bytes,),
        "lists": (list, tuple, np.ndarray),
    }
    if value_type.__module__.startswith("pandas") and value_type.__name__ in ("Interval", "Period"):
        return "spans"
    return next((kind for kind, types in kinds.items() if issubclass(value_type, types)), value_type.__name__)


def unnested(row: Any) -> Any:
    """pandas reads nested lists from Parquet as arrays of arrays."""
    return [unnested(item) for item in row] if isinstance(row, np.ndarray) and row.dtype == object else row


def stacked(lists: Array) -> Array | None:
    try:
        values = np.array([unnested(row) for row in lists])
    except (TypeError, ValueError):
        return None
    return values if values.dtype.kind in "biuf" and values.size > 0 else None


def typed(name: str, objects: Array) -> Array:
    """Python objects, none missing, as numbers if they are numbers, and else as text or bytes."""
    kinds = {kind_of(value_type) for value_type in set(map(type, objects))}
    if kinds <= {"text"} or kinds == {"bytes"}:
        return objects
    if kinds == {"truth values"}:
        return objects.astype(bool)
    if kinds == {"integers"}:
        integers = [int(value) for value in objects]
        if -(2**63) <= min(integers) and max(integers) < 2**63:
            return np.array(integers, np.int64)
        return np.array([str(value) for value in integers], object)
    if kinds <= {"integers", "floats"} and all(float(value) == value for value in objects):
        return objects.astype(np.float64)
    if kinds == {"dates"}:
        return np.array([value.isoformat() for value in objects], object)
    if kinds in ({"decimals"}, {"spans"}):
        return np.array([str(value) for value in objects], object)
    if kinds == {"lists"}:
        values = stacked(objects)
        if values is None:
            raise usage(f"The lists in the column {name!r} are not numbers of one shape. Pad them, or drop it.", name)
        return values
    cause = f"The column {name!r} holds {' and '.join(sorted(kinds))}, which a table's column can't."
    raise usage(f"{cause} Give it one type, as with .astype(str), or drop it.", name)


def column_of_series(name: str, series: Any, is_index: bool = False) -> Column:
    missing = np.asarray(series.isna())
    # With its missing values still in, pandas would turn integers into floats.
    present = series[~missing]
    if str(present.dtype) == "category":
        present = present.astype(present.dtype.categories.dtype)
    values = present.to_numpy() if present.dtype.kind in "biuf" else present.to_numpy(dtype=object)
    if values.dtype == object:
        values = typed(name, values)
    if values.ndim > 1 and missing.any():
        raise usage(f"The column {name!r} holds lists, and some rows have none. Fill them, or drop it.", name)
    return Column(name, values, ~missing, is_index)


def named_levels(frame: Any) -> list[tuple[str, Any]]:
    names = enumerate(frame.index.names)
    return [(str(name), frame.index.get_level_values(at)) for at, name in names if name is not None]


def columns_of_frame(frame: Any, keyword: str) -> list[Column]:
    """An index with a name can be a label, a unit or a group. One with none is left out."""
    if not is_pandas(frame, "DataFrame"):
        kind = f"{type(frame).__module__.split('.')[0]}.{type(frame).__name__}"
        raise usage(f"{keyword} must be a path or a pandas DataFrame, not {kind}. Convert it, or save it.", keyword)
    if frame.columns.nlevels > 1:
        raise usage(f"The columns of {keyword} have several levels. Give each column one name.", keyword)
    if frame.empty:
        raise usage(f"{keyword} is empty.", keyword)
    columns = [column_of_series(str(name), series) for name, series in frame.items()]
    for name, level in named_levels(frame):
        index = column_of_series(name, level, is_index=True)
        # `set_index(drop=False)` leaves a copy.
        if not any(column.equals(index) for column in columns):
            columns.append(index)
    seen = set()
    for column in columns:
        if column.name.strip() in seen:
            raise usage(f"{keyword} has two columns, or an index and a column, named {column.name!r}.", keyword)
        seen.add(column.name.strip())
    return columns


def in_order_of(rows: Any, predictions: Any, keyword: str) -> Any:
    """pandas pairs rows by their index, and an array by their order. Where those could differ, neither is guessed."""
    pandas = sys.modules["pandas"]
    own = dict([*named_levels(predictions), *predictions.items()])
    for name, keys in [*named_levels(rows), *rows.items()]:
        if name in own and len(predictions) == len(rows) and is_id(keys) and is_id(own[name]):
            places = pandas.Index(own[name]).get_indexer(pandas.Index(keys))
            if (places >= 0).all():
                return predictions.iloc[places]
    counted = pandas.RangeIndex(len(predictions))
    is_shuffled = rows.index.nlevels == 1 and counted.isin(rows.index).all()
    is_fresh = predictions.index.equals(counted) and not is_shuffled
    if predictions.index.equals(rows.index) or is_fresh or len(predictions) != len(rows):
        return predictions
    cause = f"{keyword} has another index than the rows, so they could be paired in two ways."
    raise usage(f"{cause} Give .loc[rows.index] to pair by index, or .set_axis(rows.index) to pair by order.", keyword)


def is_id(keys: Any) -> bool:
    return not isinstance(keys.array[0], (list, np.ndarray, dict)) and keys.dtype.kind != "f" and bool(keys.is_unique)


def columns_of_predictions(predictions: Any, rows: Any, keyword: str) -> list[Column]:
    """The command tells answers from scores in a column named "prediction", and reads a list as a score for each class."""
    if is_pandas(predictions, "Series"):
        predictions = predictions.to_frame("prediction")
    if is_pandas(predictions, "DataFrame"):
        # Columns named 0 and 1 would be taken for copies of features of those names.
        frame = predictions.rename(columns=lambda name: name if isinstance(name, str) else f"score_{name}")
        if is_pandas(rows, "DataFrame") and not frame.empty and not rows.empty:
            frame = in_order_of(rows, frame, keyword).reset_index(drop=True)
        return columns_of_frame(frame, keyword)
    if np.ma.is_masked(predictions):
        raise usage(f"Some of {keyword} are masked. Each row needs its prediction.", keyword)
    values = np.array(predictions, object) if isinstance(predictions, (list, tuple)) else np.asarray(predictions)
    # Keras and CatBoost give a column.
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim not in (1, 2) or values.size == 0:
        needs = "a score, an answer, or a list of scores for each row"
        raise usage(
            f"{keyword} must hold {needs}, and this {type(predictions).__name__} has shape {values.shape}.", keyword
        )
    name = "prediction" if values.ndim == 1 else "predicted_scores"
    if values.dtype.kind in "biuf":
        return [Column(name, values, np.ones(len(values), bool))]
    objects = values.astype(object).ravel()
    if any(value is None for value in objects):
        raise usage(f"Some of {keyword} are None. Each row needs its prediction.", keyword)
    found = typed(name, objects)
    if found.ndim > 1 or (values.ndim == 2 and found.dtype == object):
        raise usage(f"{keyword} must have as many numbers for each row as for the first.", keyword)
    return [Column(name, found.reshape(values.shape), np.ones(len(values), bool))]
