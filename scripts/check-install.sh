#!/usr/bin/env bash
# Uses the committed project as a newcomer would: from a fresh clone, from `npm pack`, and from a git URL.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The native runtime must be there without its CUDA libraries, and not because this shell says so.
unset ONNXRUNTIME_NODE_INSTALL npm_config_onnxruntime_node_install
has_native_runtime() {
  ORT_DISABLE_TELEMETRY=1 node -e 'require("onnxruntime-node")' --input-type commonjs
  test -z "$(find node_modules/onnxruntime-node -name '*providers_cuda*' -size +0)"
}

git clone --quiet "$root" "$scratch/clone"
cd "$scratch/clone"
first_command=$(grep --max-count 1 '^npm ci' README.md)
bash -c "$first_command" | grep '^VALID'
has_native_runtime
tarball="$scratch/$(npm pack --silent --pack-destination "$scratch" | tail -n 1)"

try() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  echo '{ "private": true, "type": "module" }' > package.json
  npm install --silent "$2"
  has_native_runtime
  cp "$root/examples/digits.onnx" "$root/examples/pipeline.mjs" .
  node_modules/.bin/tamecert keygen release > /dev/null
  node_modules/.bin/tamecert certify digits.onnx --key release.key --json > /dev/null
  node_modules/.bin/tamecert-check digits.onnx.tamecert.json --key release.pub --model digits.onnx > /dev/null
  node_modules/.bin/tamecert evaluate "$scratch/clone/demo/model.onnx" --data "$scratch/clone/demo/test.csv" --by region |
    grep "wrong on at most"
  test -f node_modules/tamecert/python/tamecert/workers/score.py
  rm -r node_modules/onnxruntime-node/bin
  node_modules/.bin/tamecert evaluate "$scratch/clone/demo/model.onnx" --data "$scratch/clone/demo/test.csv" --by region --json |
    grep onnxruntime-web > /dev/null
  TAMECERT_KEY=$(cat release.key) node pipeline.mjs release.pub digits.onnx
  cp "$root/test/library/consumer.ts" .
  "$root/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2022 consumer.ts
  echo "installed from $1: both commands, both imports and their types work, and a model is evaluated"
}

try tarball "$tarball"
try git "git+file://$scratch/clone"
