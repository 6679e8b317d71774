/** Writes the lists at the end of docs/reference/operators.md from the operator table. With --check, fails if they are stale. */
import { readFileSync, writeFileSync } from "node:fs";
import { operators } from "../src/import/onnx/operators/index.js";
import type { OperatorTable } from "../src/import/onnx/table.js";

const PAGE = new URL("../docs/reference/operators.md", import.meta.url);
const MARK = "<!-- scripts/operators-page.ts writes the rest of this page. -->";

function entryOf(name: string, entry: OperatorTable[string]): string {
  return typeof entry === "function" ? `\`${name}\`` : `\`${name}\` (${Object.keys(entry).join(", ")})`;
}

function sectionOf(domain: string, table: ReadonlyMap<string, OperatorTable[string]>): string {
  const names = [...table.keys()].sort();
  const rows = [...new Set(names.map((name) => name[0]!))].map((letter) => {
    const entries = names.filter((name) => name.startsWith(letter)).map((name) => entryOf(name, table.get(name)!));
    return `- ${entries.join(", ")}\n`;
  });
  return `### ${domain || "ai.onnx"}: ${names.length} operators\n\n${rows.join("")}`;
}

const page = readFileSync(PAGE, "utf8");
const sections = [...operators].map(([domain, table]) => sectionOf(domain, table));
const current = [`${page.split(MARK)[0]}${MARK}\n`, ...sections].join("\n");

if (!process.argv.includes("--check")) writeFileSync(PAGE, current);
else if (page !== current) {
  console.error("docs/reference/operators.md is stale. Run `npx tsx scripts/operators-page.ts`.");
  process.exitCode = 1;
}
