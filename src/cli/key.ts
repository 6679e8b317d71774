import { readFileSync } from "node:fs";
import { refuse } from "../base/errors.js";
import { peekText } from "../base/json.js";
import { reading } from "../base/source.js";
import { readKeyFile, readPrivateKey, type SigningKey } from "../certificate/keys.js";

/** The key that --key or the environment gives. */
export function keyOf(flag: string | undefined, otherwise = ""): SigningKey {
  if (flag === "-") return readPrivateKey(peekText(reading("standard input", () => readFileSync(0))), "Standard input");
  if (flag?.includes("PRIVATE KEY"))
    refuse("usage", "--key takes a file's name. Put a key's text in TAMECERT_KEY.", "--key");
  if (flag !== undefined) return readKeyFile(flag);
  const text = process.env.TAMECERT_KEY;
  if (text) return readPrivateKey(text, "TAMECERT_KEY");
  return refuse(
    "usage",
    `No key to sign with. Give --key FILE or set TAMECERT_KEY${otherwise}. \`tamecert keygen NAME\` makes a key.`,
    "--key",
  );
}
