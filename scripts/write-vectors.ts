/** Adds new cases to certificates/vectors/, and never rewrites a released one. Usage: npx tsx scripts/write-vectors.ts */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { vectors } from "./vectors/cases.js";
import { MODEL, signer } from "./vectors/sample.js";

const folder = new URL("../certificates/vectors/", import.meta.url);

function write(name: string, content: string): void {
  const file = new URL(name, folder);
  mkdirSync(new URL(".", file), { recursive: true });
  if (name === "manifest.json" || !existsSync(file)) writeFileSync(file, content);
}

const entries = vectors.map(({ name, content, code, allow }) => {
  const file = `${code ? "reject" : "accept"}/${name}.json`;
  write(file, content);
  return `  ${JSON.stringify({ file, valid: !code, code, allow })}`;
});
write("manifest.json", `{ "key": "signer.pub", "vectors": [\n${entries.join(",\n")}\n] }\n`);
write("signer.pub", signer.pem);
write("model.txt", MODEL);
