/** Which rows are independent cases: the unit column, or an identifier that can stand for one. */
import { phrase } from "../../checker/base/index.js";
import { refuse } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";
import type { Dataset, Texts } from "../data/types.js";
import { option } from "../options/table.js";
import { RowFault } from "../runtime/rows.js";
import { Growing } from "./growing.js";
import { firstEqualRows, type Hashes, hashesOfRows, hashesOfTexts } from "./hashes.js";
import { nameOfData } from "./names.js";
import { valueText } from "./subgroups.js";

/** An id of someone whose rows resemble each other, where `site_id` or `region_id` may well be a category. */
export const isPersonalIdentifier = (name: string): boolean =>
  /^(patient|customer|user|subject|account|client|member|household|person|session|case|record)[\W_]?id$/i.test(name);

/** `id`, `patient_id`, `ID number`, `customerId`, `PatientID`, `userid` and `uuid`; but not `valid`, `PAID` or `input_ids`. */
export const isIdentifier = (name: string): boolean =>
  isPersonalIdentifier(name) ||
  /(^|[\W_])(id|uid|uuid|guid)($|[\W_])/i.test(name) ||
  /[a-z\d](Id|ID|Uuid|UUID)$|^(id|ID)[A-Z][a-z]/.test(name);

/** Collects a column of ids. Unless the user named it as the unit, it may not repeat. */
export class UnitColumn {
  private readonly hashes = new Growing<Int32Array>(Int32Array);
  private rows = 0;

  constructor(
    private readonly data: Dataset,
    readonly index: number,
    private readonly isStated: boolean,
  ) {}

  get name(): string {
    return this.data.columns[this.index]!.name;
  }

  add({ codes, values }: Texts): void {
    const empty = values.includes(null) ? codes.findIndex((code) => values[code] === null) : -1;
    if (empty >= 0) {
      const wayOut = this.isStated ? "" : phrase`, or leave the column out with ${option("drop", [this.name])}`;
      throw new RowFault(empty, phrase`it has no id, so it is of no unit. Give each row one${wayOut}`, this.name);
    }
    const hashes = hashesOfRows(codes, hashesOfTexts(values.map(valueText)));
    // Most repeats show in the first batch, before the long work.
    if (this.rows === 0) this.unitsIn(hashes);
    this.hashes.append(hashes);
    this.rows += codes.length;
  }

  finish(): { hashes: Hashes; units?: Int32Array } {
    const hashes = this.hashes.take();
    return { hashes, units: this.unitsIn(hashes) };
  }

  private unitsIn(hashes: Hashes): Int32Array | undefined {
    const { firsts, repeats } = firstEqualRows(hashes);
    if (repeats === 0) return undefined;
    if (this.isStated) return firsts;
    const { name } = this;
    return refuse(
      "usage",
      phrase`The column ${quoted(name)} of ${nameOfData(this.data)} looks like an identifier, and ${grouped(repeats)} of its first ${grouped(firsts.length)} values repeat an earlier one. Rows of one patient, customer or household are not independent. If that is what it tells apart, add ${option("unit", name)}; if not, add ${option("drop", [name])}.`,
      option("unit"),
    );
  }
}
