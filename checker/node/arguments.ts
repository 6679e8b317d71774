/** The flags of `tamecert-check`, `tamecert verify` and `tamecert audit`. */
import { parseArgs } from "node:util";
import { KEY_FILE_BYTES, readKeyFile } from "../crypto/keys.js";
import { readDims, usage } from "../verdict/policy.js";
import type { VerifyOptions } from "../verdict/types.js";
import { readHead } from "./read.js";

const VALUED = ["key", "model", "base", "allow", "ignore", "epsilon", "delta", "dim"];
const SWITCHES = ["no-signature", "json"];

interface Words {
  flags: Map<string, string[]>;
  /** Each with whether it comes straight after a key, as in `--key a.pub b.pub`. */
  loose: { word: string; afterKey: boolean }[];
}

function split(argv: readonly string[]): Words {
  const options = Object.fromEntries(VALUED.map((name) => [name, { type: "string" as const }]));
  const { tokens } = parseArgs({ args: [...argv], options, strict: false, tokens: true });
  const words: Words = { flags: new Map(), loose: [] };
  let afterKey = false;
  for (const token of tokens) {
    if (token.kind === "positional") words.loose.push({ word: token.value, afterKey });
    else afterKey = token.kind === "option" && token.name === "key";
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (SWITCHES.includes(name)) {
      if (value !== undefined) throw usage(rawName, `${rawName} takes no value.`);
    } else if (!VALUED.includes(name)) {
      const known = [...VALUED, ...SWITCHES, "help"].map((flag) => `--${flag}`).join(", ");
      throw usage(rawName, `There is no flag ${rawName}. The flags are ${known}.`);
    } else if (!value || (!inlineValue && value.startsWith("--"))) {
      throw usage(rawName, `${rawName} needs a value.`);
    }
    words.flags.set(name, [...(words.flags.get(name) ?? []), value ?? ""]);
  }
  return words;
}

export function readArguments(argv: readonly string[]): { certificate: string; options: VerifyOptions } {
  const { flags, loose } = split(argv);
  const all = (name: string): string[] => flags.get(name) ?? [];
  const one = (name: string): string | undefined => {
    if (all(name).length > 1) throw usage(`--${name}`, `--${name} is given twice.`);
    return all(name)[0];
  };

  const certificate = loose.find(({ afterKey }) => !afterKey) ?? loose.at(-1);
  if (!certificate) throw usage("", "Name the certificate to check. --help shows how.");
  const others = loose.filter((word) => word !== certificate);
  const stray = others.find(({ afterKey }) => !afterKey);
  if (stray)
    throw usage(
      stray.word,
      `One certificate is checked at a time. If "${stray.word}" is the model, put --model before it.`,
    );

  const keyFiles = [...all("key"), ...others.map(({ word }) => word)];
  const options: VerifyOptions = {
    keys: keyFiles.map((path) => readKeyFile(readHead(path, KEY_FILE_BYTES), path)),
    noSignature: flags.has("no-signature"),
    model: one("model"),
    base: one("base"),
    ignore: all("ignore"),
    allow: all("allow").flatMap((kinds) => kinds.split(",")) as VerifyOptions["allow"],
    epsilon: one("epsilon"),
    delta: one("delta"),
    dims: readDims(all("dim")),
  };
  return { certificate: certificate.word, options };
}
