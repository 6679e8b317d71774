/** The generated tables of docs/reference/architecture.md and docs/reference/papers.md. */
import { readFileSync } from "node:fs";
import { grouped } from "../../src/base/wording.js";
import { nodeFields } from "../../src/import/architecture/common.js";
import type { Field, Fields } from "../../src/import/architecture/fields.js";
import { fileFields, inputFields } from "../../src/import/architecture/file.js";
import type { Gate } from "../../src/import/architecture/gate.js";
import { families } from "../../src/import/architecture/gates/index.js";
import { derive } from "../../src/index.js";

function markdown(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.map((c) => c.replaceAll("|", "\\|")).join(" | ")} |`;
  return [headings, headings.map(() => "---"), ...rows].map(line).join("\n");
}

const code = (text: string): string => `\`${text}\``;

function presence({ required, fallback }: Field): string {
  return required ? "required" : fallback === undefined ? "optional" : code(JSON.stringify(fallback));
}

function meaning({ means, kind }: Field): string {
  return kind.schema.enum ? `${means} It is ${kind.expects}.` : means;
}

function fieldTable(fields: Fields): string {
  const rows = Object.entries(fields).map(([key, field]) => [code(key), presence(field), meaning(field)]);
  return markdown(["field", "default", "meaning"], rows);
}

function familyTable(members: Readonly<Record<string, Gate>>): string {
  const entries = Object.entries(members);
  const fieldsOf = (name: string, { fields }: Gate): string => {
    const lines = Object.entries(fields).map(([key, field]) => `${code(key)} (${presence(field)}): ${meaning(field)}`);
    const [first] = entries.find(([, other]) => other.fields === fields)!;
    return first === name || lines.length < 2 ? lines.join("<br>") : `As for ${code(first)}.`;
  };
  const rows = entries.map(([name, gate]) => {
    const [least, most] = gate.arity;
    const inputs = least === most ? `${least}` : most === Infinity ? `${least}+` : `${least}–${most}`;
    return [[`**${code(name)}**`, ...gate.aliases.map(code)].join(", "), inputs, gate.summary, fieldsOf(name, gate)];
  });
  return markdown(["gate and aliases", "inputs", "gives", "fields (default)"], rows);
}

interface ReferenceCase {
  name: string;
  architecture: { task: string };
  published?: Record<string, string>;
}

async function boundRow({ name, architecture, published = {} }: ReferenceCase): Promise<string[]> {
  const result = await derive(new TextEncoder().encode(JSON.stringify(architecture)));
  if (!result.ok) throw new Error(`${name}: ${result.errors[0]!.message}`);
  const { parameters, dimension } = result.predicate.claims;
  const [source = "", bound] = Object.entries(published)[0] ?? [];
  return [name, grouped(parameters), dimension.kind, grouped(dimension.bound!), bound ? grouped(bound) : "", source];
}

async function boundsTable(): Promise<string> {
  const file = new URL("../../test/import/architecture/reference-values.json", import.meta.url);
  const cases: ReferenceCase[] = JSON.parse(readFileSync(file, "utf8")).cases;
  const headings = ["architecture", "parameters", "dimension", "our K", "published bound", "from"];
  return markdown(headings, await Promise.all(cases.map(boundRow)));
}

const tables: Record<string, () => string | Promise<string>> = {
  file: () => fieldTable(fileFields),
  input: () => fieldTable(inputFields),
  node: () => fieldTable(nodeFields),
  gates: () =>
    Object.entries(families)
      .map(([family, members]) => `### ${family}\n\n${familyTable(members)}`)
      .join("\n\n"),
  bounds: boundsTable,
};

const GENERATED = /<!-- generated: (\w+) -->\n[\s\S]*?<!-- end -->/g;

/** The page, with what stands between each pair of markers made afresh. */
export async function withTables(page: string): Promise<string> {
  const fresh = await Promise.all([...page.matchAll(GENERATED)].map(([, name]) => tables[name!]!()));
  return page.replace(GENERATED, (_, name) => `<!-- generated: ${name} -->\n\n${fresh.shift()}\n\n<!-- end -->`);
}

export const PAGES = ["docs/reference/architecture.md", "docs/reference/papers.md"];
