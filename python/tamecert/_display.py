"""Shows a result in a terminal or a notebook. Names come from users' files, so all is escaped as it is written."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._results import Result

HEADLINES = {"evaluate": "Evaluated, and not signed", "certify": "Certified", "verify": "Valid", "audit": "Audited"}
CHECKS = {"signature": "the signature", "files": "the model's files", "data": "the data's digest"}


def name_of(result: dict[str, Any]) -> str:
    settings = [
        f"{key} {result[key]}" for key in ("class", "grade", "k", "prevalence", "absolute", "relative") if key in result
    ]
    name = result["metric"] + (f" ({', '.join(settings)})" if settings else "")
    name += ", less the champion's" if "versus" in result else ""
    if "by" in result:
        name += f", {result.get('across', 'worst')} by {' and '.join(result['by'])}"
    return str(name)


def figure(value: float | None, rounding: str, absent: str) -> str:
    return absent if value is None else f"{Context(4, rounding).plus(Decimal(str(value))):f}"


def figures_of(result: dict[str, Any]) -> list[str]:
    """Ends are rounded outward, so that the interval shown still holds."""
    lower = figure(result["lower"], ROUND_FLOOR, "-inf")
    upper = figure(result["upper"], ROUND_CEILING, "inf")
    return [figure(result["estimate"], ROUND_HALF_EVEN, "none"), f"[{lower}, {upper}]"]


def table_of(result: Result) -> list[list[str]]:
    rows = []
    for each in result.results:
        goals = [
            f"{words} {each[key]}" for key, words in (("atLeast", "at least"), ("atMost", "at most")) if key in each
        ]
        rows.append([name_of(each), *figures_of(each), f"{each['status']}: {' and '.join(goals)}" if goals else ""])
        rows += [[f"- {', '.join(group['group'])}", *figures_of(group), ""] for group in each.get("groups") or []]
    level = ((1 - Decimal(result.json["delta"])) * 100).normalize()
    return [["metric", "estimate", f"{level:f}% interval", "goal"], *rows] if rows else []


def headline_of(result: Result) -> str:
    if result.goals_met is False:
        return "GOALS NOT MET"
    unsigned = ", unsigned" if result.command == "certify" and not result.json.get("keyid") else ""
    return HEADLINES[result.command] + unsigned + (": every goal is met" if result.goals_met else "")


def remarks_on_test(result: Result) -> Iterator[str]:
    test = result.test
    units = f", in {int(test['units']):,} units that each count once" if test.get("units") else ""
    yield f"Measured on {int(test['examples']):,} rows{units}."
    if int(test.get("duplicates") or 0):
        yield f"{int(test['duplicates']):,} rows equal an earlier one."
    if test.get("bound") is not None and result.goals_met is None:
        bound = figure(test["bound"], ROUND_CEILING, "")
        yield f"The expected loss is at most {bound}" + (", which is vacuous." if test.get("vacuous") else ".")
    if any(each["metric"] in ("mae", "rmse") for each in result.results):
        yield "The intervals and goals of mae and rmse are about errors capped at the scale."
    for each in result.results:
        if int(each.get("rowsLeftOut") or 0):
            yield f"{name_of(each)} leaves out {int(each['rowsLeftOut']):,} rows, which are in no subgroup shown."
    if test.get("log"):
        yield "A benchmark is no sample of real use, and the model may have seen it in training."
    if result.json.get("unopened"):
        yield "The model was hashed and never opened, so no score was checked against it."
    elif (test.get("predictions") or {}).get("rerun") == "0":
        yield "The scores were computed elsewhere, and none was checked against the model."
    if test.get("notFinite"):
        yield "Caution: some scores are not finite."
    for caution in [*(test.get("cautions") or []), *(test.get("champion") or {}).get("cautions", [])]:
        yield f"Caution: {', '.join(f'{key} {value}' for key, value in caution.items()).removeprefix('kind ')}."
    yield "Each interval holds by itself, if the rows are independent, unseen in training, and the plan was fixed first."


def remarks_on(result: Result) -> Iterator[str]:
    reply = result.json
    if result.test:
        yield from remarks_on_test(result)
    if reply.get("structure"):
        yield f"The model is definable in {reply['structure']}."
    for condition in reply.get("conditions") or []:
        yield f"Condition {condition['kind']}: {condition['detail']}."
    if result.command in ("verify", "audit"):
        unchecked = [
            words for key, words in CHECKS.items() if not reply["checked"].get(key) and (key != "data" or result.test)
        ]
        if unchecked:
            yield f"Not checked: {', '.join(unchecked)}."
        if result.test:
            yield "The audit counted again." if reply["checked"].get("recount") else "The counts are the signer's word."
    yield from (f"Note: {note}" for note in result.notes)
    if "certificate" in reply and result.command == "certify":
        yield f"Wrote {reply['certificate']}. tamecert.explain() gives its whole report."


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def as_text(result: Result) -> str:
    table = [[printable(cell) for cell in row] for row in table_of(result)]
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    return "\n".join([headline_of(result), *lines, *map(printable, remarks_on(result))])


def as_html(result: Result) -> str:
    def element(tag: str, text: str) -> str:
        return f'<{tag} style="text-align:left">{escape(printable(text))}</{tag}>'

    colour = ' style="color:#d32f2f"' if result.goals_met is False else ""
    rows = [
        "".join(element("td" if place else "th", cell) for cell in row) for place, row in enumerate(table_of(result))
    ]
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    remarks = "".join(element("li", remark) for remark in remarks_on(result))
    headline = f"<p><strong{colour}>{escape(headline_of(result))}</strong></p>"
    # Jupyter would otherwise typeset whatever lies between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{headline}<table>{table}</table><ul>{remarks}</ul></div>'
