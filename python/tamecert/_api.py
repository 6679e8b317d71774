"""One function for each command."""

from __future__ import annotations

import filecmp
import os
import pathlib
import re
import tempfile
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from . import _options as types
from ._arguments import path_of, prepared
from ._command import problems_in, run_json, run_text, succeeded
from ._errors import GoalsNotMet, TamecertError, usage
from ._options import Path, Table
from ._results import Certified, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

AnyResult = TypeVar("AnyResult", bound=Result)


def ask(command: str, paths: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    with prepared(command, paths, options) as call:
        return run_json(call.words, call.secret)


def judged(kind: type[AnyResult], command: str, reply: dict[str, Any]) -> AnyResult:
    """A failure that still has results is one of goals."""
    if reply["ok"]:
        return kind(command, reply)
    if "results" in (reply.get("test") or reply):
        raise GoalsNotMet(problems_in(reply), kind(command, reply))
    raise TamecertError(problems_in(reply))


def evaluate(model: Path, data: Table, **options: Unpack[types.EvaluateOptions]) -> Result:
    """Measures a model on the rows of `data`, and signs nothing. With `predictions`, the model may be any file.

    Raises GoalsNotMet, which holds the results, unless every goal of the plan is met.
    """
    return judged(Result, "evaluate", ask("evaluate", {"model": model}, {"data": data, **options}))


def certify(model: Path, test: Table = None, **options: Unpack[types.CertifyOptions]) -> Certified:
    """Measures a model on `test`, proves it definable, and writes a signed certificate, by default beside the model.

    With `predictions` and `evidence_only=True`, the model is any file or folder, which is hashed and never opened.
    Raises GoalsNotMet, after writing the certificate, unless every goal of the plan is met.
    """
    return judged(Certified, "certify", ask("certify", {"model": model}, {"test": test, **options}))


def verify(certificate: Path, **options: Unpack[types.VerifyOptions]) -> Result:
    """Checks a certificate's signature and proof, and the digests of whatever else is given. Raises if it is rejected."""
    return Result("verify", succeeded(ask("verify", {"certificate": certificate}, options)))


def audit(certificate: Path, **options: Unpack[types.AuditOptions]) -> Result:
    """Verifies, imports `model` again, and with `test` counts again: by running the model, or from your `predictions`."""
    return Result("audit", succeeded(ask("audit", {"certificate": certificate}, options)))


class Keys(NamedTuple):
    private: pathlib.Path
    public: pathlib.Path


def keygen(name: Path) -> Keys:
    """Writes an Ed25519 key pair, NAME.key and NAME.pub. Keys are never overwritten."""
    path = path_of(name, "name")
    run_text(["keygen", "--", path])
    stem = re.sub(r"\.(key|pub)$", "", path)
    return Keys(pathlib.Path(f"{stem}.key"), pathlib.Path(f"{stem}.pub"))


def plan(model: Path, data: Table, **options: Unpack[types.PlanOptions]) -> dict[str, Any]:
    """A first plan to edit, from the model and the data's columns. Nothing is scored."""
    return succeeded(ask("plan", {"model": model}, {"data": data, **options}))


def size(**options: Unpack[types.SizeOptions]) -> int:
    """How many cases a goal for a rate needs, as in `size(at_least=0.85, expect=0.92)`."""
    return int(succeeded(ask("size", {}, options))["cases"])


def diff(old: Path, new: Path) -> dict[str, Any]:
    """What changed between two certificates: `changes`, and whether they are `comparable` and the new one `worse`."""
    return succeeded(ask("diff", {"old": old, "new": new}, {}))


def explain(certificate: Path, **options: Unpack[types.ExplainOptions]) -> str:
    """Checks a certificate, and gives its report as text, Markdown or HTML. With `out`, it is written there instead."""
    try:
        with prepared("explain", {"certificate": certificate}, options) as call:
            return run_text(call.words)
    except TamecertError as error:
        if error.code == "proof":
            # `explain` prints no JSON, so the same check tells the code.
            checks = {keyword: value for keyword, value in options.items() if keyword not in ("format", "out")}
            defaults = {"allow": "all", "no_signature": not options.get("key")}
            succeeded(ask("verify", {"certificate": certificate}, {**defaults, **checks}))
        raise


def save(table: Table, path: Path) -> pathlib.Path:
    """Writes a DataFrame as the very Parquet file that the other functions make of it, so it has the certified digest.

    A file that is already there is never replaced.
    """
    from . import _parquet, _tables

    target = pathlib.Path(path_of(path, "path"))
    columns = _tables.columns_of_frame(table, "table")
    with tempfile.TemporaryDirectory(prefix=".tamecert-", dir=target.parent) as folder:
        draft = pathlib.Path(folder, target.name)
        with draft.open("wb") as file:
            _parquet.write(columns, file)
        if not os.path.lexists(target):
            draft.rename(target)
        elif not (target.is_file() and filecmp.cmp(draft, target, shallow=False)):
            raise usage(f"{target} exists and holds something else. Choose another name, or remove it.", "path")
    return target
