"""Failures, with the command's codes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._options import KEYWORD_OF_FLAG

if TYPE_CHECKING:
    from ._results import Result


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    at: str = ""
    """The file, option or field at fault."""


class TamecertError(Exception):
    """The command refused, or rejected a certificate. `code` is the first problem's, such as "usage" or "digest"."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)
        self.code = problems[0].code

    def __str__(self) -> str:
        text = "\n".join(f"[{problem.code}] {problem.message}" for problem in self.problems)
        flags = dict.fromkeys(flag for flag in re.findall(r"--[a-z][a-z-]*", text) if flag in KEYWORD_OF_FLAG)
        hints = ", ".join(f"{flag} is {KEYWORD_OF_FLAG[flag]}=" for flag in flags)
        return f"{text}\n(In Python, {hints})" if hints else text


class GoalsNotMet(TamecertError):
    """A goal failed or is undecided. `result` has every figure, and `certify` has still written the certificate."""

    def __init__(self, problems: Sequence[Problem], result: Result) -> None:
        super().__init__(problems)
        # Multiprocessing rebuilds an exception from its args.
        self.args = (problems, result)
        self.result = result


class NodeError(TamecertError):
    """Node is missing, or older than 20."""


def usage(message: str, at: str = "") -> TamecertError:
    return TamecertError([Problem("usage", message, at)])
