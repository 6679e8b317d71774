"""What a command found."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _display

if TYPE_CHECKING:
    import pandas

SETTINGS = ["metric", "class", "grade", "versus", "by"]
FIGURES = ["estimate", "lower", "upper", "at_least", "at_most"]


class Result:
    """`json` is the command's whole reply. A result is false if a goal is not met."""

    def __init__(self, command: str, json: dict[str, Any]) -> None:
        self.command = command
        self.json = json

    @property
    def test(self) -> dict[str, Any]:
        """What was measured on the test set. Empty if there was none."""
        return self.json if self.command == "evaluate" else self.json.get("test") or {}

    @property
    def results(self) -> list[dict[str, Any]]:
        """One for each of the plan's metrics, in order."""
        return list(self.test.get("results") or [])

    @property
    def goals_met(self) -> bool | None:
        """None if there are no goals."""
        statuses = [result["status"] for result in self.results if result.get("status")]
        return all(status == "met" for status in statuses) if statuses else None

    @property
    def notes(self) -> list[str]:
        return list(self.json.get("notes") or [])

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each result, followed by one for each of its subgroups. A missing end of an interval is infinite."""
        import pandas

        rows = []
        for result in self.results:
            about = {**result, "name": _display.name_of(result), "by": tuple(result.get("by", ())) or None}
            rows.append({**about, "at_least": result.get("atLeast"), "at_most": result.get("atMost")})
            for group in result.get("groups") or []:
                rows.append({**about, **group, "group": tuple(group["group"]), "status": None})
        frame = pandas.DataFrame(rows, columns=["name", "group", *FIGURES, "status", "rows", *SETTINGS])
        frame["rows"] = pandas.to_numeric(frame["rows"]).astype("Int64")
        return frame.astype(dict.fromkeys(FIGURES, "float64")).fillna({"lower": -float("inf"), "upper": float("inf")})

    def __bool__(self) -> bool:
        return self.goals_met is not False

    def __repr__(self) -> str:
        return _display.as_text(self)

    def _repr_html_(self) -> str:
        return _display.as_html(self)


class Certified(Result):
    @property
    def certificate(self) -> Path:
        """The file that was written."""
        return Path(self.json["certificate"])
