"""The `tamecert` console script: the command itself."""

import os
import subprocess
import sys

from ._command import command_line
from ._errors import NodeError


def main() -> None:
    try:
        words = [*command_line(), *sys.argv[1:]]
    except NodeError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    # On Windows, exec returns to the shell before the program ends.
    if os.name == "nt":
        sys.exit(subprocess.call(words))
    os.execv(words[0], words)


if __name__ == "__main__":
    main()
