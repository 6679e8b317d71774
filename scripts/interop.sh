#!/usr/bin/env bash
# Confirms tamecert's keys and signatures with OpenSSL 3, and its DSSE envelope with cosign 3, offline.
# Usage, after `npm run build`: scripts/interop.sh MODEL_FILE
set -euo pipefail

model=$(realpath "${1:?usage: scripts/interop.sh MODEL_FILE}")
dist=$(realpath "$(dirname "$0")/../dist")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

tamecert() { node "$dist/tamecert.mjs" "$@" > /dev/null; }
field() { node -p "JSON.parse(fs.readFileSync('envelope.json')).$1" | base64 -d; }

by_openssl() {
  field payload > payload
  field 'signatures[0].sig' > signature
  { printf 'DSSEv1 28 application/vnd.in-toto+json %d ' "$(wc -c < payload)"; cat payload; } > message
  openssl pkeyutl -verify -pubin -inkey "$1" -rawin -in message -sigfile signature
}

by_cosign() {
  cosign verify-blob-attestation --key "$1" --signature envelope.json --type urn:tamecert:certificate:v3 \
    --insecure-ignore-tlog --new-bundle-format=false "$2"
}

refused() {
  if "$@" > /dev/null 2>&1; then echo "should have been refused: $*" >&2; exit 1; fi
}

tamecert keygen ours
openssl pkey -in ours.key -pubout | cmp - ours.pub
openssl genpkey -algorithm ed25519 -out theirs.key
openssl pkey -in theirs.key -pubout -out theirs.pub

for signer in ours theirs; do
  rm -f certificate.json envelope.json
  tamecert certify "$model" --key $signer.key --out certificate.json
  tamecert export certificate.json --format dsse --out envelope.json
  node "$dist/tamecert-check.mjs" envelope.json --key $signer.pub --model "$model" > /dev/null
  by_openssl $signer.pub
  by_cosign $signer.pub "$model"
done

refused by_openssl ours.pub
refused by_cosign ours.pub "$model"
refused by_cosign theirs.pub certificate.json
echo "OpenSSL and cosign agree with tamecert."
