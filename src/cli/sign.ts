import type { Command } from "commander";
import { plural, printable, printableJson } from "../../checker/base/index.js";
import { readJson } from "../base/json.js";
import { fileSource } from "../base/source.js";
import { envelopeText } from "../certificate/text.js";
import { SIGN } from "../options/table.js";
import { sign } from "../pipeline/index.js";
import type { Signed } from "../pipeline/sign.js";
import { demandWritable, isSameFile, writeWhole } from "./files.js";
import { examples, withFlags } from "./flags.js";
import { keyOf } from "./key.js";
import { conclude } from "./terminal.js";

/** Of a file that has passed the check. Signing in place must leave it in the form that its readers expect. */
const isEnvelope = (path: string): boolean => !("statement" in (readJson(fileSource(path, path)) as object));

function signFile(
  path: string,
  { key, out = path, json }: { key?: string; out?: string; json?: boolean },
): Promise<void> {
  // In place, the check shows what the file is.
  if (out === "-" || (out !== path && !isSameFile(out, path))) demandWritable(out, "certificate", key ? [key] : []);
  const save = ({ certificate, text, summary }: Signed): void => {
    const staysEnvelope = isSameFile(out, path) && isEnvelope(path);
    writeWhole(out, staysEnvelope ? envelopeText(certificate) : text);
    const line = `Checked the proof, and signed ${printable(out)} with key ${summary.keyid}. It has ${plural(certificate.signatures.length, "signature")}.`;
    console.log(json ? printableJson({ ...summary, certificate: out }) : line);
  };
  return conclude(sign(path, keyOf(key)), save, { json });
}

export function addSign(program: Command): void {
  const command = program
    .command("sign")
    .description("check a certificate's proof and add a signature, so that the key need not meet the model")
    .argument("<certificate>");
  withFlags(command, SIGN)
    .option("--out <file>", "where to write it; by default in place")
    .option("--json", "print the summary as JSON")
    .addHelpText("after", examples("sign model.onnx.tamecert.json --key release.key"))
    .action(signFile);
}
