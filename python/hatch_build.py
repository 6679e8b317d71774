"""Builds the command, and puts it in the wheel with the npm packages that it loads, laid out as npm would."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ENGINE = "tamecert/engine"
LICENCE = re.compile(r"licen[cs]e|notice|copying", re.IGNORECASE)
# No run reads these: types, sources, source maps and manuals.
UNREAD = re.compile(r"\.([cm]?ts|map|md|h|tsbuildinfo)$")
# Of its 145 MB, the command loads only this.
ONNX_RUNTIME = re.compile(r"package\.json|dist/ort\.node\.min\.mjs|dist/ort-wasm-simd-threaded\.(mjs|wasm)")
# tokenizers holds a binary for every platform, and loads the one for this.
LOADED_BINARIES = "require('tokenizers'); console.log(JSON.stringify(Object.keys(require.cache)))"


def run(clone: Path, program: str, *words: str) -> str:
    found = shutil.which(program)
    if found is None:
        raise SystemExit(f"Building tamecert needs Node 20 or later with npm, and {program} is not on the PATH.")
    return subprocess.run([found, *words], cwd=clone, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def build_command(clone: Path) -> None:
    version = run(clone, "node", "--version").strip()
    if int(version[1:].split(".")[0]) < 20:
        raise SystemExit(f"Building tamecert needs Node 20 or later, and this is {version}.")
    if not (clone / "node_modules").exists():
        run(clone, "npm", "ci", "--ignore-scripts", "--include=dev", "--include=optional")
    run(clone, "npm", "run", "build")


def manifest_of(package: Path) -> Any:
    return json.loads((package / "package.json").read_text("utf-8"))


def packages_needed(clone: Path) -> list[Path]:
    """The command's dependencies and theirs, found as Node finds them. The optional native ONNX runtime is 300 MB."""
    found: list[Path] = []
    wanted = [(clone, name) for name in manifest_of(clone)["dependencies"]]
    while wanted:
        user, name = wanted.pop()
        places = [folder / "node_modules" / name for folder in (user, *user.parents) if folder.is_relative_to(clone)]
        package = next((place for place in places if place.is_dir()), None)
        if package is None:
            if name in manifest_of(user).get("optionalDependencies", {}):
                continue
            raise SystemExit(f"The npm package {name} is not installed. Run `npm ci` in {clone}.")
        if package not in found:
            found.append(package)
            manifest = manifest_of(package)
            needs = {**manifest.get("dependencies", {}), **manifest.get("optionalDependencies", {})}
            wanted += [(package, need) for need in needs]
    return sorted(found)


def files_of(package: Path, is_bundled: bool, loaded: set[Path]) -> Iterator[Path]:
    for file in sorted(package.rglob("*")):
        inside = file.relative_to(package)
        if not file.is_file() or "node_modules" in inside.parts:
            continue
        # The README of libvips is its list of licences.
        if LICENCE.search(file.name) or ("libvips" in package.name and file.name == "README.md"):
            is_needed = True
        elif package.name == "onnxruntime-web":
            is_needed = ONNX_RUNTIME.fullmatch(inside.as_posix()) is not None
        elif package.name == "tokenizers" and file.suffix == ".node":
            is_needed = file.resolve() in loaded
        else:
            is_needed = not is_bundled and not UNREAD.search(file.name)
        if is_needed:
            yield file


def notice_of(package: Path) -> str:
    manifest = manifest_of(package)
    source = manifest.get("repository", "")
    address = source["url"] if isinstance(source, dict) else source
    return f"{manifest['name']} {manifest['version']}: {manifest.get('license', 'see its files')}. {address}\n"


class CarryCommand(BuildHookInterface):  # type: ignore[type-arg]
    scratch: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            raise SystemExit("The package is built from the whole clone, so it has no sdist. Run `pip wheel ./python`.")
        clone = Path(self.root).parent
        build_command(clone)
        if version == "editable":
            return
        packages = packages_needed(clone)
        loaded = {Path(path) for path in json.loads(run(clone, "node", "--eval", LOADED_BINARIES))}
        files = [clone / "package.json", clone / "dist/tamecert.mjs", *clone.glob("python/tamecert/workers/*.py")]
        for package in packages:
            # The two large ones that scripts/build.ts compiles into the command need only their licences.
            files += files_of(package, package.name in ("fp-ts", "io-ts"), loaded)
        carried = {str(file): f"{ENGINE}/{file.relative_to(clone).as_posix()}" for file in files}

        self.scratch = tempfile.TemporaryDirectory()
        notices = Path(self.scratch.name, "THIRD-PARTY.txt")
        lead = "The npm packages in node_modules/ and in the command, each with its licence and its source.\n\n"
        notices.write_text(lead + "".join(map(notice_of, packages)), "utf-8")
        build_data["force_include"].update({**carried, str(notices): f"{ENGINE}/{notices.name}"})
        # sharp and tokenizers are native code, for Node and not for any one Python.
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{re.sub('[-.]', '_', sysconfig.get_platform())}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            self.scratch.cleanup()
