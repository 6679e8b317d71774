/** What `explain` and `export` share: a certificate is checked, as far as the flags allow, before anything is written. */
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { isLeft } from "fp-ts/lib/Either.js";
import { readArguments } from "../../checker/node/index.js";
import type { VerifyOptions } from "../../checker/options/index.js";
import type { Passed, Summary } from "../../checker/verdict/index.js";
import { check } from "../pipeline/index.js";
import { nameInConfig } from "../report/config-name.js";
import { type Given, type Report, stemOf } from "../report/report.js";
import { demandWritable, emit, isFolder, namesFile } from "./files.js";
import { addWord } from "./flags.js";
import type { OutputKind } from "./output-kinds.js";
import { printFailure } from "./terminal.js";

const PATHS = ["model", "base", "reference", "test", "train", "plan", "champion"] as const;

export interface ReportFlags extends Partial<Record<(typeof PATHS)[number], string>> {
  out?: string;
  key?: string[];
  signature: boolean;
  allow?: string[];
  ignore?: string[];
}

export const withReportFlags = (command: Command): Command =>
  command
    .option("--out <file>", "where to write it; by default standard output")
    .option("--key <file>", "also check that this public key signed it; repeatable", addWord)
    .option("--no-signature", "don't check who signed it; the default without --key")
    .option("--model <path>", "also check that it is about this file or folder")
    .option("--base <folder>", "a LoRA adapter's base model")
    .option("--reference <path>", "the reference that the model's files are described against")
    .option("--test <path>", "also check that it is about this test set")
    .option("--train <path>", "also check that it is about this training set")
    .option("--plan <file>", "also check that it is for this plan")
    .option("--champion <path>", "also check that it compares with this champion")
    .option("--ignore <glob>", "files in the model's folder that it need not list; repeatable", addWord)
    .option("--allow <kind>", "fail on any other kind of condition; by default all are shown; repeatable", addWord);

/** The checker reads its own flags. Unlike `verify`, a report needs no key, and shows conditions and unmet goals that nobody allowed. */
function checksOf(path: string, flags: ReportFlags): VerifyOptions {
  const { key = [], signature, allow = ["all"], ignore } = flags;
  const given = [
    ...Object.entries({ key, allow: [...allow, "unmet"], ignore }),
    ...PATHS.map((name) => [name, flags[name]] as const),
  ];
  const words = given.flatMap(([flag, values]) => [values ?? []].flat().map((value) => `--${flag}=${value}`));
  const waiver = key.length === 0 || !signature ? ["--no-signature"] : [];
  return readArguments([...words, ...waiver, "--", path]).options;
}

/** Where the model seems to be: under the name that `certify` took the certificate's from, or around the certificate. */
function modelNear(path: string, { subjects }: Summary): string | undefined {
  const [stem, main] = [stemOf(path), subjects[0]!.name];
  if (stem !== undefined && existsSync(isFolder(stem) ? join(stem, main) : stem)) return stem;
  if (!existsSync(join(dirname(path), main))) return undefined;
  return main.endsWith("config.json") ? dirname(path) : join(dirname(path), main);
}

/** A report is published, so of a file outside the certificate's folder it gives only the name. */
function seenFrom(folder: string, path: string): string {
  const route = relative(folder, path);
  if (route.split(sep).every((part) => part === "..")) return route.replaceAll(sep, "/");
  const isOutside = isAbsolute(route) || route.split(sep)[0] === "..";
  return isOutside ? basename(resolve(path)) : route.replaceAll(sep, "/") || ".";
}

/** Every Hugging Face model's main file has the same name. */
function nameOfConfig(model: string | undefined, { subjects: [main] }: Summary): string | undefined {
  if (model === undefined || !main!.name.endsWith("config.json")) return undefined;
  return nameInConfig(isFolder(model) ? join(model, main!.name) : model, main!);
}

function givenOf(path: string, flags: ReportFlags, model: string | undefined, summary: Summary): Given {
  const name = (file: string): string => seenFrom(dirname(path), file);
  const paths = { ...flags, model };
  return {
    certificate: basename(path),
    keys: (flags.key ?? []).map(name),
    ignore: flags.ignore ?? [],
    modelName: nameOfConfig(model, summary),
    holdsBase: model !== undefined && isFolder(join(isFolder(model) ? model : dirname(model), "base")),
    ...Object.fromEntries(PATHS.flatMap((each) => (paths[each] === undefined ? [] : [[each, name(paths[each])]]))),
  };
}

export async function writeReport(
  path: string,
  flags: ReportFlags,
  kind: OutputKind,
  write: (report: Report) => string | Promise<string>,
): Promise<void> {
  const inputs = [path, ...(flags.key ?? []), ...PATHS.flatMap((name) => flags[name] ?? [])];
  if (namesFile(flags.out)) demandWritable(flags.out, kind, inputs);
  const writeFor = async (passed: Passed): Promise<void> => {
    const { subjects, test, train } = passed.summary;
    const model = flags.model ?? modelNear(path, passed.summary);
    const under = (place = dirname(path), files: readonly { name: string }[] = []): string[] =>
      files.map(({ name }) => join(isFolder(place) ? place : dirname(place), name));
    const certified = [
      ...under(model, subjects),
      ...under(flags.test, test?.data),
      ...under(flags.train, train?.data),
      ...under(flags.reference, train?.reference),
      ...under(flags.champion, test?.champion?.files),
    ];
    const text = await write({ ...passed, given: givenOf(path, flags, model, passed.summary) });
    emit(text, flags.out, kind, [...inputs, ...certified]);
  };
  const outcome = await check(path, checksOf(path, flags))();
  if (isLeft(outcome)) printFailure(outcome.left, false);
  else await writeFor(outcome.right);
}
