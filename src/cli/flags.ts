/** Flags that several commands share, and the parsers of their values. Ranges of values are the library's to check. */
import { readFileSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { readKeyFile, readPrivateKey, type SigningKey } from "../certificate/keys.js";
import { refuse } from "../base/errors.js";
import { decodeText } from "../base/json.js";
import { reading } from "../base/source.js";
import type { ImportOptions } from "../library/types.js";
import { quoted } from "../base/wording.js";

function wrong(expected: string): never {
  throw new InvalidArgumentError(`It must be ${expected}.`);
}

export function parseNumber(text: string): number {
  const infinite = /^([+-]?)inf(inity)?$/i.exec(text.trim());
  if (infinite) return infinite[1] === "-" ? -Infinity : Infinity;
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : wrong("a number, such as 0.05");
}

/** Also as the summary prints counts (67,349), and as 67_349 or 1e6. */
export function parseCount(text: string): bigint {
  const [, digits, exponent = "0"] =
    /^(\d+|\d{1,3}(?:[,_]\d{3})+)(?:e(\d{1,2}))?$/i.exec(text.trim()) ?? wrong("a whole number");
  return BigInt(digits!.replace(/[,_]/g, "")) * 10n ** BigInt(exponent);
}

/** A name may itself hold the separator, so the last one splits. */
export function splitAtLast(text: string, separator: string, form: string): [string, string] {
  const at = text.lastIndexOf(separator);
  return at > 0 ? [text.slice(0, at), text.slice(at + 1)] : wrong(form);
}

function withEntry<T>(earlier: Record<string, T> | undefined, name: string, value: T): Record<string, T> {
  const isOther = earlier && Object.hasOwn(earlier, name) && String(earlier[name]) !== String(value);
  if (isOther) throw new InvalidArgumentError(`${quoted(name)} was already given another value.`);
  return { ...earlier, [name]: value };
}

function addDimension(text: string, earlier?: Record<string, number>): Record<string, number> {
  const [name, length] = splitAtLast(text, "=", "NAME=N, such as sequence=128");
  return withEntry(earlier, name, Number(parseCount(length)));
}

function addRange(text: string, earlier?: Record<string, [number, number]>): Record<string, [number, number]> {
  const form = "NAME=LOW:HIGH, such as input=-1:1";
  const [name, ends] = splitAtLast(text, "=", form);
  const [low, high] = splitAtLast(ends, ":", form).map(parseNumber) as [number, number];
  if (low > high) wrong(`${form}, with the low end first`);
  return withEntry(earlier, name, [low, high]);
}

const addGlob = (glob: string, earlier: string[] = []): string[] => [...earlier, glob];

export interface ImportFlags {
  dim?: ImportOptions["dims"];
  base?: string;
  frozen?: string[];
  trainable?: string[];
  range?: ImportOptions["ranges"];
}

export function withModelFlags(command: Command): Command {
  return command
    .option(
      "--dim <name=n>",
      "the length of a named dimension; repeatable; a leading batch dimension is 1",
      addDimension,
    )
    .option("--base <folder>", "a LoRA adapter's base model");
}

export function withImportFlags(command: Command): Command {
  return withModelFlags(command)
    .option("--frozen <glob>", "hold these tensors fixed; repeatable", addGlob)
    .option("--trainable <glob>", "count these tensors, whatever else would hold them fixed; repeatable", addGlob)
    .option("--range <glob=low:high>", "declare the range of these inputs and parameters; repeatable", addRange);
}

export function importOptionsOf({ dim, base, frozen, trainable, range }: ImportFlags): ImportOptions {
  return { dims: dim, base, frozen, trainable, ranges: range };
}

export const KEY_HELP = "the private key in PEM, or - for standard input; by default, the text in $TAMECERT_KEY";

export function keyOf(flag: string | undefined, otherwise = ""): SigningKey {
  if (flag === "-")
    return readPrivateKey(decodeText(reading("standard input", () => readFileSync(0))), "Standard input");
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

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  tamecert ${line}`).join("\n")}`;
