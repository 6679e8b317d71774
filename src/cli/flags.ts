/** Turns the table of options into flags, and parses their values. Ranges of values are the table's to check. */
import { type Command, Option as Flag, InvalidArgumentError } from "commander";
import { quoted } from "../base/wording.js";
import { decodeOptions } from "../options/calls.js";
import { HELP_GROUPS } from "../options/help.js";
import type { Syntax } from "../options/kinds.js";
import type { Table, Values } from "../options/table.js";

function wrong(expected: string): never {
  throw new InvalidArgumentError(`It must be ${expected}.`);
}

function parseNumber(text: string): number {
  const infinite = /^([+-]?)inf(inity)?$/i.exec(text.trim());
  if (infinite) return infinite[1] === "-" ? -Infinity : Infinity;
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : wrong("a number, such as 0.05");
}

/** Also as the summary prints counts (67,349), and as 67_349 or 1e6. */
function parseCount(text: string): bigint {
  const [, digits, exponent = "0"] =
    /^(\d+|\d{1,3}(?:[,_]\d{3})+)(?:e(\d{1,2}))?$/i.exec(text.trim()) ?? wrong("a whole number");
  return BigInt(digits!.replace(/[,_]/g, "")) * 10n ** BigInt(exponent);
}

/** A name may itself hold the separator, so the last one splits. */
function splitAtLast(text: string, separator: string, form: string): [string, string] {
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

function parseHoldout(text: string): { samples: bigint; loss: number } {
  const [samples, loss] = splitAtLast(text, ":", "M:LOSS, such as 872:0.09");
  return { samples: parseCount(samples), loss: parseNumber(loss) };
}

export const addWord = (word: string, earlier: string[] = []): string[] => [...earlier, word];

/** Commas part the items, unless an item is in double quotes. */
function addList(text: string, earlier: string[] = []): string[] {
  const items = text.match(/(?:"[^"]*"|[^,])+/g) ?? wrong("a list with commas between its items");
  return [...earlier, ...items.map((item) => item.trim().replace(/^"(.*)"$/s, "$1"))];
}

/** Each takes a flag's text, and what its earlier uses gave. */
const PARSERS: Record<Syntax, ((text: string, earlier: never) => unknown) | undefined> = {
  switch: undefined,
  word: undefined,
  words: addWord,
  list: addList,
  number: parseNumber,
  count: parseCount,
  lengths: addDimension,
  intervals: addRange,
  "count:number": parseHoldout,
};

function flagsOf(table: Table): [name: string, flag: Flag][] {
  return Object.entries(table).flatMap(([name, { kind, synopsis, help }]): [string, Flag][] => {
    if (synopsis === undefined) return [];
    const parse = PARSERS[kind.syntax!] as ((text: string, earlier: unknown) => unknown) | undefined;
    const flag = new Flag(synopsis, help);
    return [[name, parse ? flag.argParser(parse) : flag]];
  });
}

/** With more flags than this, a command's help lists them by purpose. */
const MOST_UNGROUPED = 12;

export function withFlags(command: Command, table: Table): Command {
  const flags = new Map(flagsOf(table));
  if (flags.size <= MOST_UNGROUPED) return [...flags.values()].reduce((all, flag) => all.addOption(flag), command);
  for (const [title, names] of Object.entries(HELP_GROUPS))
    for (const name of names) if (flags.has(name)) command.addOption(flags.get(name)!.helpGroup(`${title}:`));
  return command.optionsGroup("Output:");
}

/** The library's options, from the flags that `withFlags` added for the same table. */
export function optionsOf<T extends Table>(table: T, flags: object): Values<T> {
  const given = new Map(Object.entries(flags));
  return decodeOptions(
    table,
    Object.fromEntries(flagsOf(table).map(([name, flag]) => [name, given.get(flag.attributeName())])),
  );
}

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  tamecert ${line}`).join("\n")}`;
