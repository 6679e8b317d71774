"""Each function's keyword options: the command's flags, with `_` for `-`. `tamecert COMMAND --help` describes them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

Path = str | os.PathLike[str]
Table = Any
"""A path, or a pandas DataFrame."""
Predictions = Any
"""A path, a DataFrame, or a Series, array or list: of scores, of rows of scores, or of answers."""
Plan = Path | Mapping[str, Any]
Names = str | Iterable[str]
PrivateKey = Path | bytes
"""A path, or the PEM text."""
PublicKeys = Path | bytes | Iterable[Path | bytes]
Task = Literal["binary", "multiclass", "regression"]


class RunOptions(TypedDict, total=False):
    predictions: Predictions
    champion: Path
    champion_predictions: Predictions
    encoding: str
    python: Path
    runtime: Literal["embedded", "native"]


class SharedOptions(TypedDict, total=False):
    plan: Plan
    label: str
    by: Names
    task: Task
    loss: str
    scale: float
    delta: float
    dims: Mapping[str, int]
    base: Path


class EvaluateOptions(SharedOptions, RunOptions, total=False):
    unit: str
    classes: Iterable[Any]
    features: Names
    drop: Names
    threshold: float
    missing: float
    tries: int
    evidence_only: bool
    output: str
    class_axis: int


class CertifyOptions(EvaluateOptions, total=False):
    key: PrivateKey
    unsigned: bool
    like: Path
    train: Table
    reference: Path
    frozen: Names
    trainable: Names
    ranges: Mapping[str, tuple[float, float]]
    epsilon: float
    samples: int
    holdout: tuple[int, float]
    expect_parameters: int
    out: Path


class CheckOptions(TypedDict, total=False):
    key: PublicKeys
    no_signature: bool
    allow: Names
    model: Path
    ignore: Names
    test: Table
    train: Table
    reference: Path


class VerifyOptions(CheckOptions, SharedOptions, total=False):
    epsilon: float
    max_loss: float
    max_part_loss: float
    champion: Path


class AuditOptions(VerifyOptions, RunOptions, total=False):
    pass


class ExplainOptions(CheckOptions, total=False):
    plan: Plan
    champion: Path
    format: Literal["text", "markdown", "html"]
    out: Path
    base: Path


class PlanOptions(TypedDict, total=False):
    label: str
    encoding: str
    base: Path


class SizeOptions(TypedDict, total=False):
    at_least: float
    at_most: float
    expect: float
    power: float
    delta: float


KEYWORDS: dict[str, frozenset[str]] = {
    "evaluate": EvaluateOptions.__optional_keys__ | {"data"},
    "certify": CertifyOptions.__optional_keys__ | {"test"},
    "verify": VerifyOptions.__optional_keys__,
    "audit": AuditOptions.__optional_keys__,
    "explain": ExplainOptions.__optional_keys__,
    "plan": PlanOptions.__optional_keys__ | {"data"},
    "size": SizeOptions.__optional_keys__,
    "diff": frozenset(),
    "keygen": frozenset(),
}


def flag_of(keyword: str) -> str:
    return {"dims": "--dim", "ranges": "--range"}.get(keyword, f"--{keyword.replace('_', '-')}")


KEYWORD_OF_FLAG = {flag_of(keyword): keyword for keywords in KEYWORDS.values() for keyword in keywords}
