/** What the commands write, told by content, so that `--out` replaces an earlier output and nothing else. */
import { isRecord } from "../base/json.js";
import type { Source } from "../base/source.js";

interface Kind {
  /** For a message. */
  name: string;
  /** Absent for what is never replaced. */
  isEarlier?(file: Source): boolean;
}

/** A larger file is taken for no output of ours. */
const MOST_TEXT_BYTES = 2 ** 28;

/** The first bytes are tried first, so that a large file of another kind isn't read. */
const text =
  (start: RegExp, isWhole: (text: string) => boolean = () => true) =>
  (file: Source): boolean => {
    const read = (length: number): string => new TextDecoder().decode(file.read(0, Math.min(length, file.size)));
    return file.size <= MOST_TEXT_BYTES && start.test(read(2 ** 14)) && isWhole(read(file.size).trimEnd());
  };

function fieldOf(json: string, name: string): unknown {
  try {
    const value: unknown = JSON.parse(json);
    return isRecord(value) ? value[name] : undefined;
  } catch {
    return undefined;
  }
}

const isOurStatement = (json = ""): boolean => /^urn:tamecert:/.test(String(fieldOf(json, "predicateType")));

/** Where people add text of their own around an output, as in a model card, both of its ends must still be ours. */
const OUTPUT_KINDS = {
  certificate: {
    name: "certificate",
    isEarlier: text(/^\s*\{/, (all) => isOurStatement(JSON.stringify(fieldOf(all, "statement")))),
  },
  dsse: {
    name: "DSSE envelope of a certificate",
    isEarlier: text(/^\s*\{/, (all) => isOurStatement(Buffer.from(`${fieldOf(all, "payload")}`, "base64").toString())),
  },
  text: { name: "text report", isEarlier: text(/^Certificate for /) },
  markdown: {
    name: "Markdown report",
    isEarlier: text(/^## .*\s+\*\*/, (all) => /tamecert(-check| verify) /.test(all) && all.endsWith("</details>")),
  },
  html: {
    name: "HTML report",
    isEarlier: text(/^<!doctype html>/, (all) => all.includes("<footer>Written by tamecert")),
  },
  "model-index": {
    name: "model-index export",
    isEarlier: text(
      /^(#.*\r?\n)+model-index:/,
      (all) => /^# .*(proof|signer|Assumed:)/m.test(all) && !/^(?!model-index:)[^#\s]/m.test(all),
    ),
  },
  cyclonedx: {
    name: "CycloneDX export",
    isEarlier: text(/^\{\s*"bomFormat": "CycloneDX"/, (all) => /"tools":\s*\{[^}]*"name":\s*"tamecert"/.test(all)),
  },
  diff: { name: "diff", isEarlier: text(/^((\*\*)?(The new certificate is |Nothing changed\.)|\{"ok":true,"worse":)/) },
  coq: { name: "Coq export", isEarlier: text(/^\(\*[^\n]*tamecert/i) },
  /** Nothing tells a compressed model from any other, and a mark in the file would add to its described bits. */
  model: { name: "compressed model" },
  /** Users edit their plans. */
  plan: { name: "plan" },
} satisfies Record<string, Kind>;

export type OutputKind = keyof typeof OUTPUT_KINDS;

/** Why the file can't be replaced by an output of this kind, if it can't. */
export function reasonToKeep(file: Source, kind: OutputKind): string | undefined {
  const { name, isEarlier }: Kind = OUTPUT_KINDS[kind];
  if (file.size === 0 || isEarlier?.(file)) return undefined;
  return isEarlier ? `is not an earlier ${name} from tamecert` : `a ${name} never replaces a file`;
}
