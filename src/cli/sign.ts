import type { Command } from "commander";
import { printable, printableJson } from "../../checker/engine.js";
import { envelopeText } from "../certificate/text.js";
import { Refusal } from "../base/errors.js";
import { readJson } from "../base/json.js";
import { fileSource } from "../base/source.js";
import { sign } from "../index.js";
import { demandWritable, writeWhole } from "./files.js";
import { examples, KEY_HELP, keyOf } from "./flags.js";

/** Of a file that has passed the check. Signing in place must leave it in the form that its readers expect. */
const isEnvelope = (path: string): boolean => !("statement" in (readJson(fileSource(path, path)) as object));

async function signFile(
  path: string,
  { key, out = path, json }: { key?: string; out?: string; json?: boolean },
): Promise<void> {
  const result = await sign(path, keyOf(key));
  if (!result.ok) throw new Refusal(result.errors);
  demandWritable(out, key ? [key] : []);
  writeWhole(out, out === path && isEnvelope(path) ? envelopeText(result.certificate) : result.text);
  const count = result.certificate.signatures.length;
  const text = `Checked the proof, and signed ${printable(out)} with key ${result.summary.keyid}. It has ${count} signature${count === 1 ? "" : "s"}.`;
  console.log(json ? printableJson({ ...result.summary, certificate: out }) : text);
}

export function addSign(program: Command): void {
  program
    .command("sign")
    .description("check a certificate's proof and add a signature, so that the key need not meet the model")
    .argument("<certificate>")
    .option("--key <file>", KEY_HELP)
    .option("--out <file>", "where to write it; by default in place")
    .option("--json", "print the summary as JSON")
    .addHelpText("after", examples("sign model.onnx.tamecert.json --key release.key"))
    .action(signFile);
}
