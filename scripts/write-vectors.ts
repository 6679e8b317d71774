/** Adds new test vectors to certificates/, and never rewrites a released one. Usage: npx tsx scripts/write-vectors.ts */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { type Vector, vectors } from "./vectors/cases.js";
import { vectors as vectorsV2 } from "./vectors/cases-v2.js";
import { vectors as vectorsV3 } from "./vectors/cases-v3.js";
import { REFERENCE } from "./vectors/evidence.js";
import { MODEL, signer } from "./vectors/sample.js";

/** `more` gives the other files that a vector is checked with, if it has any. */
function writeAll(
  name: string,
  all: readonly Vector[],
  files: Record<string, string>,
  more: (vector: Vector) => object,
): void {
  const write = (path: string, content: string): void => {
    const file = new URL(`../certificates/${name}/${path}`, import.meta.url);
    mkdirSync(new URL(".", file), { recursive: true });
    if (path === "manifest.json" || !existsSync(file)) writeFileSync(file, content);
  };
  const entries = all.map((vector) => {
    const { content, code, allow } = vector;
    const file = `${code ? "reject" : "accept"}/${vector.name}.json`;
    write(file, content);
    return `  ${JSON.stringify({ file, valid: !code, code, allow, ...more(vector) })}`;
  });
  write("manifest.json", `{ "key": "signer.pub", "vectors": [\n${entries.join(",\n")}\n] }\n`);
  for (const [path, content] of Object.entries({ "signer.pub": signer.pem, "model.txt": MODEL, ...files }))
    write(path, content);
}

writeAll("vectors", vectors, {}, () => ({}));
writeAll("vectors-v2", vectorsV2, { "reference.txt": REFERENCE }, ({ content }) => ({
  model: "model.txt",
  ...(content.includes("reference.txt") && { reference: "reference.txt" }),
}));
writeAll("vectors-v3", vectorsV3(), {}, ({ at }) => ({ at }));
