"""Measure a model against goals with exact confidence intervals, and sign the results.

Each function runs the `tamecert` command, which needs Node 20 or later.
"""

from ._api import Keys, audit, certify, diff, evaluate, explain, keygen, plan, save, size, verify
from ._errors import GoalsNotMet, NodeError, Problem, TamecertError
from ._results import Certified, Result

__all__ = [
    "Certified",
    "GoalsNotMet",
    "Keys",
    "NodeError",
    "Problem",
    "Result",
    "TamecertError",
    "audit",
    "certify",
    "diff",
    "evaluate",
    "explain",
    "keygen",
    "plan",
    "save",
    "size",
    "verify",
]
