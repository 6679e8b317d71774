/** The flags of `tamecert-check`, `tamecert verify` and `tamecert audit`. */
import { parseArgs } from "node:util";
import { usage } from "../base/rejection.js";
import { KEY_FILE_BYTES, readKeyFile } from "../crypto/keys.js";
import { optionsFromWords } from "../options/read.js";
import type { AuditOptions } from "../options/table.js";
import { OPTIONS, optionNames } from "../options/table.js";
import { readHead } from "./read.js";

interface Words {
  flags: Map<string, string[]>;
  /** Each with whether it comes straight after a key, as in `--key a.pub b.pub`. */
  loose: { word: string; afterKey: boolean }[];
}

function split(argv: readonly string[], isAudit: boolean): Words {
  const known = optionNames(isAudit).map((name) => OPTIONS[name]);
  const valued = known.flatMap(({ flag, placeholder }) => (placeholder ? [flag.slice(2)] : []));
  const switches = [
    ...known.flatMap(({ flag, placeholder }) => (placeholder ? [] : [flag.slice(2)])),
    "details",
    "json",
  ];
  const options = Object.fromEntries(valued.map((name) => [name, { type: "string" as const }]));
  const { tokens } = parseArgs({ args: [...argv], options, strict: false, tokens: true });
  const words: Words = { flags: new Map(), loose: [] };
  let afterKey = false;
  for (const token of tokens) {
    if (token.kind === "positional") words.loose.push({ word: token.value, afterKey });
    else afterKey = token.kind === "option" && token.name === "key";
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (switches.includes(name)) {
      if (value !== undefined) throw usage(rawName, `${rawName} takes no value.`);
    } else if (!valued.includes(name)) {
      const flags = [...valued, ...switches, "help"].map((flag) => `--${flag}`).join(", ");
      throw usage(rawName, `There is no flag ${rawName}. The flags are ${flags}.`);
    } else if (!value || (!inlineValue && value.startsWith("--"))) {
      throw usage(rawName, `${rawName} needs a value.`);
    }
    words.flags.set(name, [...(words.flags.get(name) ?? []), value ?? ""]);
  }
  return words;
}

export function readArguments(
  argv: readonly string[],
  isAudit = false,
): { certificate: string; options: AuditOptions } {
  const { flags, loose } = split(argv, isAudit);
  const certificate = loose.find(({ afterKey }) => !afterKey) ?? loose.at(-1);
  if (!certificate) throw usage("", "Name the certificate to check. --help shows how.");
  const others = loose.filter((word) => word !== certificate);
  const stray = others.find(({ afterKey }) => !afterKey);
  if (stray)
    throw usage(
      stray.word,
      `One certificate is checked at a time. If "${stray.word}" is the model, put --model before it.`,
    );

  const options = optionsFromWords((name) => flags.get(OPTIONS[name].flag.slice(2)) ?? []);
  const keyFiles = [...(options.keys ?? []), ...others.map(({ word }) => word)];
  const keys = keyFiles.map((path) => readKeyFile(readHead(path, KEY_FILE_BYTES), path));
  return { certificate: certificate.word, options: { ...options, keys } };
}
