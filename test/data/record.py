"""Writes fixtures/ with pyarrow, pandas and NumPy, and records what those libraries hold in expected.json."""
import datetime
import decimal
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

HERE = Path(__file__).parent / "fixtures"
ROWS = 12
random = np.random.default_rng(0)
gaps = lambda values: [None if row % 5 == 3 else value for row, value in enumerate(values)]
flat = lambda array: [None if value != value else value for value in np.asarray(array, float).ravel().tolist()]

table = pa.table({
    "double": gaps(random.normal(size=ROWS).tolist()),
    "single": pa.array(random.normal(size=ROWS), pa.float32()),
    "half": pa.array(random.normal(size=ROWS).astype(np.float16)),
    "long": gaps([2**40 * (row - 3) for row in range(ROWS)]),
    "unsigned": pa.array([2**32 - 1 - row for row in range(ROWS)], pa.uint32()),
    "truth": gaps([row % 2 == 0 for row in range(ROWS)]),
    "money": gaps([decimal.Decimal(row * 37 - 100) / 100 for row in range(ROWS)]),
    "word": gaps(["NA", "None", "Zürich"] * 4),
    "category": pa.array(gaps(["b", "a", "c"] * 4)).dictionary_encode(),
    "day": [datetime.date(2020, 1, 1 + row) for row in range(ROWS)],
    "vector": pa.array(random.normal(size=(ROWS, 3)).tolist(), pa.list_(pa.float32(), 3)),
    "matrix": random.integers(0, 9, (ROWS, 2, 3)).tolist(),
    "holes": gaps([[row, None, -row] for row in range(ROWS)]),
})
texts = ("word", "category", "day")
expected = {"parquet": {
    name: [value and str(value) for value in values] if name in texts
    else flat([[None] * 3 if value is None and name == "holes" else value for value in values])
    for name, values in table.to_pydict().items()
}}
small = dict(store_schema=False, write_statistics=False)
for codec in ("none", "snappy", "gzip", "brotli", "zstd", "lz4"):
    pq.write_table(table, HERE / f"{codec}.parquet", compression=codec, **small)
pages = dict(data_page_size=1, write_batch_size=4, row_group_size=7, write_page_checksum=True, **small)
pq.write_table(table, HERE / "pages-v1.parquet", **pages)
pq.write_table(table, HERE / "pages-v2.parquet", data_page_version="2.0", use_dictionary=False, **pages)
pd.DataFrame({"x": [1.5, 2.5, 3.5], "y": [0, 1, 0]}, index=[7, 2, 5]).to_parquet(HERE / "indexed.parquet")
frame = pd.DataFrame({"id": [7, 2, 5], "x": [1.5, 2.5, 3.5], "town": ["", "a ", None]})
frame.assign(nothing=pd.array([None] * 3, "Float64")).set_index("id").to_parquet(HERE / "named-index.parquet", compression="lz4")
frame[["x"]].set_index(pd.RangeIndex(10, 16, 2, name="id")).to_parquet(HERE / "range-index.parquet")
sheet = pd.DataFrame({"age": [31, 40, -7], "pay": [1.234, None, 0.25], "town": ["Zürich", "NA", "007"]})
sheet["day"] = pd.Timestamp("2020-01-31")
with pd.ExcelWriter(HERE / "titled.xlsx") as book:
    pd.DataFrame({"About": ["Made for a test."]}).to_excel(book, sheet_name="Notes", index=False)
    sheet.to_excel(book, sheet_name="Test", startrow=2)
    book.sheets["Test"]["A1"] = "Test set"
with pd.ExcelWriter(HERE / "two-sheets.xlsx") as book:
    for name in ("Train", "Test"):
        sheet.to_excel(book, sheet_name=name, index=False)
with pd.ExcelWriter(HERE / "far-cell.xlsx") as book:
    sheet.to_excel(book, sheet_name="Test", index=False)
    book.sheets["Test"]["XFD1048576"] = 1
odd = pa.table({"ragged": [[1, 2], [3]], "record": [{"a": 1, "b": 2}] * 2, "id": [2**53 + 1, 2**53 + 3]})
pq.write_table(odd, HERE / "odd.parquet", **small)


def png(shade):
    out = io.BytesIO()
    Image.new("L", (2, 2), shade).save(out, "PNG")
    return out.getvalue()


images = [png(0), png(255)]
expected["images"] = [image.hex() for image in images]
features = {"image": {"_type": "Image"}, "label": {"names": ["night", "day"], "_type": "ClassLabel"}}
hub = pa.table({"image": [{"bytes": image, "path": "a.png"} for image in images], "label": [0, 1], "raw": images})
pq.write_table(hub.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})}), HERE / "hub.parquet")

cube = random.integers(0, 200, (4, 2, 3))
arrays = {
    "bytes": cube.astype("u1"),
    "fortran": np.asfortranarray(cube / 7),
    "big": (cube / 7).astype(">f4"),
    "half": np.asfortranarray((cube / 7).astype(">f2")),
    "long": cube[:, 0, 0] - 2**40,
    "truth": cube[:, 0, :1] > 150,
    "word": np.array(["NA", "Zürich", "", "😀"]),
    "big_word": np.array(["a", "bc", "é", "d"], ">U2"),
    "ascii": np.array([b"a", b"bc", b"a", b"d"]),
}
expected["npz"] = {
    name: array.astype(str).tolist() if array.dtype.kind in "US" else flat(array)
    for name, array in arrays.items()
}
np.savez(HERE / "stored.npz", **arrays)
np.savez_compressed(HERE / "deflated.npz", **arrays)
np.savez(HERE / "odd.npz", x=np.zeros((3, 2)), y=np.zeros(2), objects=np.array([{}, 1, "a"], object), seed=7)
# An archive over 4 GB has ZIP64 records. A lower limit gives them to a small one.
zipfile.ZIP64_LIMIT = 1
np.savez_compressed(HERE / "zip64.npz", **arrays)
(HERE / "expected.json").write_text(json.dumps(expected) + "\n")
