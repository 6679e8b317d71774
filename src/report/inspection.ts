/** What `tamecert inspect` prints. */
import { plural, printable } from "../../checker/base/index.js";
import { layOutColumns } from "../../checker/text/index.js";
import { grouped, listed } from "../base/wording.js";
import type { Model } from "../library/types.js";
import type { LedgerEntry, Role } from "../model/ledger.js";
import { showShape } from "../program/shape.js";

const ROLES: Record<Role, string> = { parameter: "counted", frozen: "frozen", fixed: "held fixed", unused: "unused" };

/** One long name should not widen every row. */
const WIDEST_COLUMN = 64;

function section(title: string, rows: readonly (readonly string[])[]): string[] {
  if (rows.length === 0) return [];
  const cells = rows.map((row) => row.map(printable));
  return [[title, ...layOutColumns(cells, { widest: WIDEST_COLUMN })].join("\n")];
}

function totals(ledger: readonly LedgerEntry[]): string[][] {
  return Object.entries(ROLES).flatMap(([role, word]) => {
    const entries = ledger.filter((entry) => entry.role === role);
    const scalars = entries.reduce((total, { size }) => total + BigInt(size), 0n);
    return entries.length === 0
      ? []
      : [[word, `${plural(String(scalars), "scalar")} in ${plural(entries.length, "tensor")}`]];
  });
}

/** A glob may have caught a tensor by a node's name, so with globs those are shown. */
export function describeModel(model: Model, assumed: readonly string[], withAliases: boolean): string {
  const inputs = model.inputs.map(({ name, type, shape, axes }) => [
    name,
    type,
    `[${shape.map((n, i) => axes[i] ?? n).join(", ")}]`,
  ]);
  const dims = Object.entries(model.dims).map(([name, n]) => [
    name,
    String(n),
    assumed.includes(name) ? "assumed here; --dim sets it" : "",
  ]);
  const tensors = model.ledger.map(({ name, aliases, type, shape, size, role, why }) => {
    const readers = withAliases && aliases.length > 0 ? ` (read by ${listed(aliases, 3)})` : "";
    return [name, type, showShape(shape), grouped(size), ROLES[role], why + readers];
  });
  return [
    `Format: ${model.format}`,
    ...section("Inputs", inputs),
    ...section("Dimensions", dims),
    ...section(
      "Outputs",
      model.outputs.map(({ name, shape }) => [name, showShape(shape)]),
    ),
    ...section("Stored tensors", tensors),
    ...section("Totals", totals(model.ledger)),
    ...section(
      "Notes",
      model.notes.map((note) => [note]),
    ),
  ].join("\n\n");
}
