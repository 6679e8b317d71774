export function helpText(name: string, isAudit: boolean): string {
  const purpose = isAudit
    ? "Checks a certificate, then imports the model again to confirm that the certified program is what it computes."
    : "Checks a certificate: its signature, every step of its proof and, with --model, the files that it is about.";
  const proofAlone = isAudit ? "" : `\n  ${name} model.onnx.tamecert.json --no-signature --json`;
  return `Usage: ${name} CERTIFICATE (--key PUB... | --no-signature) ${isAudit ? "--model PATH" : "[--model PATH]"} [options]

${purpose}
CERTIFICATE is a .tamecert.json file or a DSSE envelope.

Options:
  --key PUB        the signer's Ed25519 public key, in PEM; with several, a signature by any one suffices
  --no-signature   don't ask who signed
  --model PATH     the model's main file or its folder, to compare with the certified digests
  --base FOLDER    an adapter's base model, unless it is in base/ beside the adapter
  --ignore GLOB    accept these files in the model's folder though the certificate doesn't list them; repeatable
  --allow KIND     accept conditions of a kind: frozen, range, partial, fixed-point, loss, or all; repeatable
  --epsilon E      reject a certificate for a larger gap than E
  --delta D        reject a certificate for a larger chance of failure than D
  --dim NAME=N     reject a certificate for another length of this dimension; repeatable
  --json           print one JSON object, whatever the outcome
  -h, --help       print this

Examples:
  ${name} model.onnx.tamecert.json --key release.pub --model model.onnx
  ${name} bert.tamecert.json --key release.pub --model bert/ --dim sequence=128 --epsilon 0.05${proofAlone}

Exit status: 0 valid; 1 rejected; 2 wrong usage or unreadable input; 3 a bug in tamecert.`;
}
