import { lstatSync, rmSync } from "node:fs";
import type { Command } from "commander";
import { printable } from "../../checker/base/index.js";
import { readPublicKey } from "../../checker/crypto/index.js";
import { refuse } from "../base/errors.js";
import { reading } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { generateKeys } from "../certificate/keys.js";
import { writeNew } from "./files.js";
import { examples } from "./flags.js";

function keygen(given: string): void {
  const name = given.replace(/\.(key|pub)$/, "");
  if (/(^|[/\\])\.{0,2}$/.test(name))
    refuse("usage", `${quoted(given)} gives the keys no name. Try \`tamecert keygen release\`.`, given);
  const [privatePath, publicPath] = [`${name}.key`, `${name}.pub`];
  const taken = [privatePath, publicPath].find((path) =>
    reading(path, () => lstatSync(path, { throwIfNoEntry: false })),
  );
  if (taken) refuse("usage", `${quoted(taken)} exists, and keys are never overwritten. Choose another name.`, taken);
  const { privateKey, publicKey } = generateKeys();
  writeNew(privatePath, privateKey, 0o600);
  try {
    writeNew(publicPath, publicKey, 0o644);
  } catch (error) {
    rmSync(privatePath);
    throw error;
  }
  console.log(`Wrote ${printable(privatePath)}, which signs: keep it secret.`);
  console.log(`Wrote ${printable(publicPath)}, which verifies: give it to auditors.`);
  console.log(`Key id: ${readPublicKey(publicKey).keyid}`);
}

export function addKeygen(program: Command): void {
  program
    .command("keygen")
    .description("make an Ed25519 key pair, NAME.key and NAME.pub")
    .argument("<name>")
    .addHelpText("after", examples("keygen release"))
    .action(keygen);
}
