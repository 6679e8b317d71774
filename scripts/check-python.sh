#!/usr/bin/env bash
# Checks the Python package: its types, its tests, its wheel in a fresh environment, and its examples.
# TAMECERT_PYTHON names a Python with python/requirements-dev.txt installed. --quick leaves out the language model.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
python=$("${TAMECERT_PYTHON:-python3}" -c 'import sys; print(sys.executable)')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ORT_DISABLE_TELEMETRY=1

"$python" -m pip wheel --quiet --no-deps --wheel-dir "$scratch" "$root/python"
"$python" -m venv "$scratch/fresh"
"$scratch/fresh/bin/pip" install --quiet --disable-pip-version-check --no-index "$scratch"/tamecert-*.whl

cd "$root/python"
"$python" -m mypy
TAMECERT_INSTALLED="$scratch/fresh" "$python" -m pytest --quiet

# The examples take tamecert from the wheel too, and all else from this Python.
"$python" -m pip install --quiet --no-index --target "$scratch/site" "$scratch"/tamecert-*.whl
examples=(python/sklearn_pipeline.py python/catboost_model.py)
[ "${1:-}" = --quick ] || examples+=(language-model/compare.py)
for example in "${examples[@]}"; do
  echo "examples/$example"
  cd "$(mktemp -d "$scratch/example.XXXXXX")"
  PYTHONPATH="$scratch/site" "$python" "$root/examples/$example" 2> complaints || { cat complaints >&2 && exit 1; }
done
