"""Turns a call's values into the command's words, with a private temporary file for each that is in memory."""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._errors import usage
from ._options import KEYWORDS, flag_of

SWITCHES = {"evidence_only", "unsigned", "no_signature"}
PATHS = {"model", "champion", "base", "reference", "like", "out", "python"}
TABLES = {"data", "test", "train"}
PREDICTIONS = {"predictions", "champion_predictions"}
REPEATED = {"by", "allow", "ignore", "frozen", "trainable"}
COMMA_LISTS = {"classes", "features", "drop"}


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def path_of(value: Any, keyword: str) -> str:
    if not is_path(value):
        way_out = "Save it with its own library, and give the file or folder: a certificate is about those bytes."
        raise usage(f"{keyword} must be a path, not a {type(value).__name__}. {way_out}", keyword)
    path = os.path.expanduser(os.fsdecode(value))
    # Else it could be read as a flag, or as standard input.
    return os.path.join(os.curdir, path) if path.startswith("-") else path


def items_of(value: Any) -> list[Any]:
    is_several = isinstance(value, Iterable) and not isinstance(value, (str, bytes))
    return list(value) if is_several else [value]


def list_item(value: object, keyword: str) -> str:
    """In quotes, so that a comma or a space stays in it."""
    item = f'"{value}"'
    if not re.fullmatch(r'(?:"[^"]*"|[^,"])*(?:"[^,"]*)?', item):
        raise usage(f"{value!r} has both a quote and a comma. Give {keyword} in the plan.", keyword)
    return item


def plain(value: Any) -> Any:
    """For what NumPy and pandas put in a plan, such as `model.classes_`."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


def plan_text(plan: Mapping[str, Any]) -> bytes:
    try:
        return json.dumps({"tamecert": "plan/1", **plan}, default=plain, allow_nan=False).encode()
    except (TypeError, ValueError) as error:
        raise usage(f"The plan can't be written as JSON: {error}.", "plan") from None


def key_text(key: Any) -> bytes | None:
    """None for a file. Anything else may be a secret, so it is never shown, nor taken for a name."""
    if isinstance(key, bytes):
        return key
    if isinstance(key, str) and "-----BEGIN" in key:
        return key.encode()
    if is_path(key) and os.path.exists(path_of(key, "key")):
        return None
    raise usage("key is neither a file that exists nor a key in PEM. tamecert.keygen(NAME) makes a pair.", "key")


class Call:
    def __init__(self, command: str, options: Mapping[str, Any], folder: Path) -> None:
        self.command = command
        self.options = options
        self.folder = folder
        self.words = [command]
        self.secret = b""

    def add(self, keyword: str, value: Any) -> None:
        if keyword in SWITCHES:
            if value not in (True, False):
                raise usage(f"{keyword} must be True or False.", keyword)
            self.words += [flag_of(keyword)] if value else []
        else:
            # With `=`, a value that starts with "-" is still a value.
            self.words += [f"{flag_of(keyword)}={text}" for text in self.texts_of(keyword, value)]

    def texts_of(self, keyword: str, value: Any) -> list[str]:
        if keyword in TABLES | PREDICTIONS and not is_path(value):
            return [self.table_file(keyword, value)]
        if keyword == "plan" and isinstance(value, Mapping):
            return [self.file("plan.json", plan_text(value))]
        if keyword in PATHS | TABLES | PREDICTIONS | {"plan"}:
            return [path_of(value, keyword)]
        if keyword == "key":
            return [self.key_word(key, place) for place, key in enumerate(items_of(value))]
        if keyword in COMMA_LISTS:
            return [list_item(item, keyword) for item in items_of(value)]
        if keyword in REPEATED:
            return [str(item) for item in items_of(value)]
        if keyword == "dims":
            return [f"{name}={length}" for name, length in value.items()]
        if keyword == "ranges":
            return [f"{name}={low}:{high}" for name, (low, high) in value.items()]
        if keyword == "holdout":
            return [":".join(map(str, value))]
        # A float32 prints shorter than it is, and a score equal to the threshold would change sides.
        return [str(value.item() if hasattr(value, "item") else value)]

    def key_word(self, key: Any, place: int) -> str:
        text = key_text(key)
        if self.command == "certify" and place > 0:
            raise usage("certify takes one key. `tamecert sign` adds another signature.", "key")
        if text is None:
            return path_of(key, "key")
        if self.command == "certify":
            self.secret = text
            return "-"
        if b"PRIVATE KEY" in text:
            raise usage("That is a private key. A certificate is checked with the public one, NAME.pub.", "key")
        return self.file(f"signer-{place + 1}.pub", text)

    def file(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(content)
        return str(self.folder / name)

    def table_file(self, keyword: str, value: Any) -> str:
        if not isinstance(value, (list, tuple)) and "numpy" not in sys.modules:
            raise usage(f"{keyword} can't be a {type(value).__name__}. Give a path, a DataFrame or an array.", keyword)
        try:
            from . import _parquet, _tables
        except ModuleNotFoundError:
            raise usage(f"{keyword} in memory needs NumPy. Install it, or give a file.", keyword) from None
        if keyword in TABLES:
            columns = _tables.columns_of_frame(value, keyword)
        else:
            rows = self.options.get("data", self.options.get("test"))
            columns = _tables.columns_of_predictions(value, rows, keyword)
        path = self.folder / f"{keyword.replace('_', '-')}.parquet"
        with path.open("wb") as file:
            _parquet.write(columns, file)
        return str(path)


@contextmanager
def prepared(command: str, paths: Mapping[str, Any], options: Mapping[str, Any]) -> Iterator[Call]:
    """`paths` are the command's positional arguments. An option that is None is left out."""
    for keyword in options:
        if keyword not in KEYWORDS[command]:
            raise TypeError(f"{command}() has no option {keyword!r}. It has {', '.join(sorted(KEYWORDS[command]))}.")
    given = {keyword: value for keyword, value in options.items() if value is not None}
    # A Hugging Face folder is run on data in the caller's own transformers.
    if "python" in KEYWORDS[command] and TABLES & given.keys() and sys.executable:
        given.setdefault("python", sys.executable)
    positional = [path_of(path, name) for name, path in paths.items()]
    with tempfile.TemporaryDirectory(prefix="tamecert-") as folder:
        call = Call(command, given, Path(folder))
        for keyword, value in given.items():
            call.add(keyword, value)
        call.words += ["--", *positional]
        yield call
