import re

import pytest

from tamecert._command import run_text
from tamecert._options import KEYWORDS, flag_of

# These shape what the command prints, and the functions return values instead.
PRINTING = {"--help", "--json", "--details"}
LEFT_OUT = {"plan": {"--out"}, "diff": {"--format", "--out", "--fail-if-worse"}}


@pytest.mark.parametrize("command", KEYWORDS)
def test_keywords_are_the_commands_flags(command):
    flags = set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", run_text([command, "--help"]), re.MULTILINE))
    assert "--help" in flags
    flags -= PRINTING | LEFT_OUT.get(command, set())
    ours = {flag_of(keyword) for keyword in KEYWORDS[command]}
    where = f"{command.title()}Options in python/tamecert/_options.py"
    added = sorted(flag[2:].replace("-", "_") for flag in flags - ours)
    assert not added, (
        f"Add {added} to {where}; and a switch, path or list to its set at the top of _arguments.py. "
        "If it only changes what is printed, add the flag to PRINTING in this file instead."
    )
    assert not ours - flags, f"`tamecert {command}` has no {sorted(ours - flags)}. Remove it from {where}."
