"""Writes plain, uncompressed Parquet whose bytes depend on the table alone.

A certificate holds its test set's digest. pyarrow writes its own version into each file, so after an upgrade the same
DataFrame would no longer be the certified one. For that reason, what is written here must never change.
The numbers of fields and enums are those of parquet.thrift, in apache/parquet-format.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import numpy.typing as npt

from ._errors import usage

Array = npt.NDArray[Any]

BOOLEAN, INT64, FLOAT, DOUBLE, BYTE_ARRAY = 0, 2, 4, 5, 6
REQUIRED, OPTIONAL, REPEATED = 0, 1, 2
UTF8, LIST, UINT_64 = 0, 3, 14
PLAIN, RLE = 0, 3
GROUP_ROWS = 65536
# A reader holds a page whole, and a row of lists, images or documents can be large.
PAGE_BYTES = 1 << 20


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array
    """Of the rows that have one. Further axes are lists, and objects are all str or all bytes."""
    present: Array
    is_index: bool = False

    def equals(self, other: Column) -> bool:
        is_alike = self.name == other.name and np.array_equal(self.present, other.present)
        return is_alike and np.array_equal(self.values, other.values)


class Long(int):
    """Thrift's i64. A plain int is its i32."""


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def thrift(value: Any) -> tuple[int, bytes]:
    """A value's type and bytes in the compact protocol. A struct is a dict from field numbers, and None is unset."""
    if isinstance(value, int):
        return (6 if isinstance(value, Long) else 5), varint(value << 1)
    if isinstance(value, str):
        return 8, varint(len(value.encode())) + value.encode()
    if isinstance(value, list):
        items = [thrift(item) for item in value]
        kind = items[0][0]
        head = bytes([len(items) << 4 | kind]) if len(items) < 15 else bytes([0xF0 | kind]) + varint(len(items))
        return 9, head + b"".join(content for _, content in items)
    parts = []
    last = 0
    for number, field in value.items():
        if field is not None:
            kind, content = thrift(field)
            parts.append(bytes([(number - last) << 4 | kind]) + content)
            last = number
    return 12, b"".join(parts) + b"\0"


def type_of(values: Array) -> tuple[int, int | None, str]:
    """The physical type, its annotation, and the NumPy type that is stored."""
    kind = values.dtype.kind
    if kind == "b":
        return BOOLEAN, None, "bool"
    if kind in "iu":
        return (INT64, UINT_64, "<u8") if values.size and values.max() >= 2**63 else (INT64, None, "<i8")
    if kind == "f":
        return (FLOAT, None, "<f4") if values.itemsize <= 4 else (DOUBLE, None, "<f8")
    return BYTE_ARRAY, (None if values.size and isinstance(values[0], bytes) else UTF8), "object"


def schema_of(column: Column) -> list[dict[int, Any]]:
    """From the column's own element down to its leaf."""
    physical, annotation, _ = type_of(column.values)
    elements: list[dict[int, Any]] = []
    name = column.name
    for _axis in column.values.shape[1:]:
        elements += [{3: REQUIRED, 4: name, 5: 1, 6: LIST}, {3: REPEATED, 4: "list", 5: 1}]
        name = "element"
    return [*elements, {1: physical, 3: REQUIRED if elements else OPTIONAL, 4: name, 6: annotation}]


def packed(levels: Array, most: int) -> bytes:
    """One bit-packed run, after its length."""
    padded = np.append(levels.astype(np.uint8), np.zeros(-len(levels) % 8, np.uint8))
    bits = np.unpackbits(padded[:, None], axis=1, count=most.bit_length(), bitorder="little")
    run = varint(len(padded) // 8 << 1 | 1) + np.packbits(bits, bitorder="little").tobytes()
    return len(run).to_bytes(4, "little") + run


def page_of(values: Array, present: Array, stored: str) -> bytes:
    depth = values.ndim - 1
    if depth == 0:
        levels = packed(present, 1)
    else:
        # A value repeats at the deepest list that it doesn't begin.
        repetition = np.full(values.shape, depth, np.uint8)
        for axis in range(1, depth + 1):
            repetition.reshape(*values.shape[: values.ndim - axis], -1)[..., 0] = depth - axis
        levels = packed(repetition.ravel(), depth) + packed(np.full(values.size, depth), depth)
    if stored == "object":
        content = b"".join([len(value).to_bytes(4, "little") + value for value in values])
    elif stored == "bool":
        content = np.packbits(values.ravel(), bitorder="little").tobytes()
    else:
        content = values.astype(stored).tobytes()
    size = len(levels) + len(content)
    count = values.size if depth else len(present)
    return thrift({1: 0, 2: size, 3: size, 5: {1: count, 2: PLAIN, 3: RLE, 4: RLE}})[1] + levels + content


def encoded(name: str, texts: Array) -> Array:
    try:
        return np.array([text.encode() for text in texts], object)
    except UnicodeEncodeError:
        raise usage(f"The column {name!r} holds text that is not valid Unicode. Mend it, or drop it.", name) from None


def write_chunk(column: Column, values: Array, present: Array, file: BinaryIO) -> dict[int, Any]:
    physical, annotation, stored = type_of(column.values)
    if annotation == UTF8:
        values = encoded(column.name, values)
    size = sum(map(len, values)) if stored == "object" else values.size * 8
    page_rows = max(1, PAGE_BYTES * len(present) // max(size, 1))
    start = file.tell()
    taken = 0
    for row in range(0, len(present), page_rows):
        flags = present[row : row + page_rows]
        count = int(flags.sum())
        file.write(page_of(values[taken : taken + count], flags, stored))
        taken += count
    length = Long(file.tell() - start)
    total = Long(values.size if values.ndim > 1 else len(present))
    path = [element[4] for element in schema_of(column)]
    return {
        2: Long(start),
        3: {1: physical, 2: [PLAIN, RLE], 3: path, 4: 0, 5: total, 6: length, 7: length, 9: Long(start)},
    }


def pandas_record(columns: Sequence[Column]) -> list[dict[int, Any]] | None:
    """How pandas marks its index, which the command takes for no feature."""
    index = [column.name for column in columns if column.is_index]
    unknown = {"pandas_type": "object", "numpy_type": "object", "metadata": None}
    described = [{"name": column.name, "field_name": column.name, **unknown} for column in columns]
    return [{1: "pandas", 2: json.dumps({"index_columns": index, "columns": described})}] if index else None


def write(columns: Sequence[Column], file: BinaryIO) -> None:
    rows = len(columns[0].present)
    taken = [0] * len(columns)
    groups = []
    file.write(b"PAR1")
    for row in range(0, rows, GROUP_ROWS):
        start = file.tell()
        chunks = []
        for place, column in enumerate(columns):
            present = column.present[row : row + GROUP_ROWS]
            end = taken[place] + int(present.sum())
            chunks.append(write_chunk(column, column.values[taken[place] : end], present, file))
            taken[place] = end
        groups.append({1: chunks, 2: Long(file.tell() - start), 3: Long(min(GROUP_ROWS, rows - row))})
    schema = [{4: "schema", 5: len(columns)}, *(element for column in columns for element in schema_of(column))]
    _, footer = thrift({1: 1, 2: schema, 3: Long(rows), 4: groups, 5: pandas_record(columns), 6: "tamecert"})
    file.write(footer + len(footer).to_bytes(4, "little") + b"PAR1")
