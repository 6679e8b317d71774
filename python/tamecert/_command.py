"""Finds Node and the built command, and runs it."""

from __future__ import annotations

import functools
import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ._errors import NodeError, Problem, TamecertError, usage

OLDEST_NODE = 20
HERE = Path(__file__).resolve().parent


def node_error(cause: str) -> NodeError:
    way_out = "Install it from https://nodejs.org or with your package manager, or set TAMECERT_NODE to its path."
    return NodeError([Problem("usage", f"tamecert needs Node {OLDEST_NODE} or later, and {cause}. {way_out}", "node")])


@functools.cache
def demand_recent(node: str) -> None:
    try:
        version = subprocess.run([node, "--version"], capture_output=True, text=True, errors="replace").stdout.strip()
    except OSError as error:
        raise node_error(f"{node} can't be run ({error.strerror})") from None
    major = re.match(r"v(\d+)\.", version)
    if not major or int(major[1]) < OLDEST_NODE:
        raise node_error(f"{node} is {version}" if major else f"{node} doesn't answer as Node does")


def command_line() -> list[str]:
    name = os.environ.get("TAMECERT_NODE") or "node"
    node = shutil.which(name)
    if node is None:
        raise node_error(f'"{name}" was not found')
    demand_recent(node)
    # An editable install carries no command, and runs the clone's.
    home = HERE / "engine" if (HERE / "engine").is_dir() else HERE.parent.parent
    script = home / "dist" / "tamecert.mjs"
    if not script.is_file():
        raise usage(f"The command is not built. Run `npm run build` in {home}.")
    return [node, str(script)]


def run(words: Sequence[str], secret: bytes = b"") -> tuple[int, str, str]:
    """Gives the exit status, the output and the complaints. `secret` goes to standard input."""
    pipe = subprocess.PIPE
    with subprocess.Popen([*command_line(), *words], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        try:
            output, complaints = process.communicate(secret)
        except BaseException:
            # Killing it would leave its own temporary files behind.
            process.terminate()
            process.wait()
            raise
    return process.returncode, output.decode(errors="replace"), complaints.decode(errors="replace")


def crash(status: int, complaints: str) -> TamecertError:
    message = f"The command ended with status {status} and no result. {complaints[-2000:]}".strip()
    return TamecertError([Problem("aborted" if status < 0 else "internal", message)])


def problems_in(reply: dict[str, Any]) -> list[Problem]:
    return [Problem(error["code"], error["message"], error.get("at", "")) for error in reply["errors"]]


def run_json(words: Sequence[str], secret: bytes = b"") -> dict[str, Any]:
    """The command's reply, whether it says ok or not."""
    status, output, complaints = run([words[0], "--json", *words[1:]], secret)
    try:
        reply: dict[str, Any] = json.loads(output)
    except ValueError:
        raise crash(status, complaints) from None
    if status != 0 and reply.get("ok") is not False:
        raise crash(status, complaints)
    return reply


def succeeded(reply: dict[str, Any]) -> dict[str, Any]:
    if reply.get("ok") is False:
        raise TamecertError(problems_in(reply))
    return reply


def run_text(words: Sequence[str]) -> str:
    """For a command with no JSON, whose exit status is all that tells one failure from another."""
    status, output, complaints = run(words)
    if status == 0:
        return output
    if status not in (1, 2):
        raise crash(status, complaints)
    raise TamecertError([Problem("usage" if status == 2 else "proof", complaints.strip().removeprefix("error: "))])
