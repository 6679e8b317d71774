/**
 * Certifies each architecture in examples/ that has no certificate in certificates/examples/ yet. Every later release
 * must accept those, so none is ever overwritten. Each run signs with a new key, keeps its public half in keys/, and
 * forgets the private one. Usage: npx tsx scripts/write-example-certificates.ts
 */
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { generateKeys } from "../src/certificate/keys.js";
import { certify } from "../src/index.js";

const examples = fileURLToPath(new URL("../examples", import.meta.url));
const certificates = fileURLToPath(new URL("../certificates/examples", import.meta.url));
const { privateKey, publicKey } = generateKeys();

for (const name of readdirSync(examples).filter((file) => /^[\w-]+\.json$/.test(file))) {
  const target = join(certificates, `${name}.tamecert.json`);
  if (existsSync(target)) continue;
  const result = await certify(join(examples, name), { key: privateKey });
  if (!result.ok) throw new Error(`${name}: ${result.errors.map(({ message }) => message).join("\n")}`);
  mkdirSync(join(certificates, "keys"), { recursive: true });
  writeFileSync(join(certificates, "keys", `${result.certificate.signatures[0]!.keyid!.slice(0, 16)}.pub`), publicKey);
  writeFileSync(target, result.text, { flag: "wx" });
  console.log(`wrote certificates/examples/${name}.tamecert.json`);
}
