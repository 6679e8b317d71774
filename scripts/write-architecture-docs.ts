/** Writes the architecture file's JSON Schema and the tables in its docs. Usage: npx tsx scripts/write-architecture-docs.ts */
import { readFileSync, writeFileSync } from "node:fs";
import { schemaText } from "./architecture/schema.js";
import { PAGES, withTables } from "./architecture/tables.js";

const inProject = (path: string): URL => new URL(`../${path}`, import.meta.url);

writeFileSync(inProject("examples/architecture-1.schema.json"), schemaText());
for (const page of PAGES.map(inProject)) writeFileSync(page, await withTables(readFileSync(page, "utf8")));
