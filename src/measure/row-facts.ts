/** Collects what the data says of each row, whatever the model: its label, subgroups, unit, weight and fingerprint. */
import type { Plan } from "../../checker/format/index.js";
import type { NumberArray, Numbers, Texts, Wanted } from "../data/types.js";
import { RowFault } from "../runtime/rows.js";
import type { ExampleSet } from "./example-set.js";
import { fingerprintsOf } from "./fingerprints.js";
import { GrowingTable } from "./growing.js";
import { firstEqualRows, type Hashes, multiplicities } from "./hashes.js";
import { findColumn } from "./names.js";
import type { Identities, Records } from "./records.js";
import type { Rows } from "./scorers.js";
import type { Selection } from "./selection.js";
import { classesAsSubgroups, SubgroupCollector } from "./subgroups.js";
import type { Outputs, TaskRules } from "./task-rules.js";
import { UnitColumn } from "./units.js";

export interface RowFacts extends Omit<Records, "rows" | "model" | "champion"> {
  /** The column that tells cases apart. */
  unit?: string;
  /** Rows that equal an earlier one. */
  duplicates: number;
  identities: Identities;
}

export const unitColumnsOf = ({ data, unit, identifiers }: ExampleSet): UnitColumn[] =>
  (unit === undefined ? identifiers : [unit]).map((index) => new UnitColumn(data, index, unit !== undefined));

const bandsOf = ({ data }: ExampleSet, { bands = {} }: Plan, index: number): readonly string[] | undefined =>
  Object.entries(bands).find(([name]) => findColumn(data, name) === index)?.[1];

export class RowFactCollector {
  private readonly table = new GrowingTable<Pick<Records, "labels" | "weights"> & { fingerprints?: Hashes }>();
  private readonly subgroups: { name: string; index: number; place: number; collector: SubgroupCollector }[];
  private readonly units: { place: number; column: UnitColumn }[];
  private readonly weightAt?: number;
  /** The columns that tell equal rows, beside the model's inputs and the label. Absent if nothing need tell them. */
  private readonly identifying?: number[];
  /** With nothing but labels and subgroups in the data, only the scores tell rows apart. */
  private readonly takesScores: boolean = false;

  constructor(
    private readonly set: ExampleSet,
    private readonly plan: Plan,
    selection: Selection,
    private readonly rules: () => TaskRules | undefined,
    /** The columns that stand for the inputs of a model that isn't run, where there are no ids. */
    inputs?: readonly Wanted[],
  ) {
    const { data, model, weight } = set;
    this.subgroups = [...set.subgroups].map(([name, index]) => {
      const cuts = bandsOf(set, plan, index);
      const place = selection.add({ index, kind: cuts ? "numbers" : "texts" });
      return { name, index, place, collector: new SubgroupCollector(data.columns[index]!.name, cuts, plan.missing) };
    });
    this.units = unitColumnsOf(set).map((column) => ({
      place: selection.add({ index: column.index, kind: "texts" }),
      column,
    }));
    if (weight !== undefined) this.weightAt = selection.add({ index: weight, kind: "numbers" });
    if (model.run) this.identifying = [];
    else if (inputs) {
      this.identifying = inputs.map((wanted) => selection.add(wanted));
      this.takesScores = inputs.every(({ index }) => this.subgroups.some((subgroup) => subgroup.index === index));
    }
  }

  add({ batch: { columns, rows }, inputs }: Rows, labels?: NumberArray, outputs?: Outputs): void {
    for (const { place, collector } of this.subgroups) collector.add(columns[place]!);
    for (const { place, column } of this.units) column.add(columns[place] as Texts);
    const scores = this.takesScores ? (outputs?.values ?? outputs?.answers) : undefined;
    const identifying = this.identifying?.map((place) => columns[place]!);
    this.table.append({
      labels: labels && this.oneLabelEach(labels),
      weights: this.weightAt === undefined ? undefined : this.weightsOf(columns[this.weightAt] as Numbers),
      fingerprints:
        identifying &&
        fingerprintsOf([...inputs, ...identifying, ...[labels, scores].filter((each) => each !== undefined)], rows),
    });
  }

  /** Hashes are kept only where another set will be compared with this one. */
  finish(keepsIdentities: boolean): RowFacts {
    const { fingerprints, labels, weights } = this.table.take();
    const ids = this.units.map(({ column }) => ({ name: column.name, ...column.finish() }));
    const [unit] = ids;
    const equal = fingerprints && firstEqualRows(fingerprints);
    const classes = this.rules()?.classes;
    const subgroups = this.subgroups.map(({ name, index, collector }) => {
      const column = collector.finish();
      const isClass = index === this.set.label && classes !== undefined;
      return [name, isClass ? classesAsSubgroups(column.name, labels!, classes) : column] as const;
    });
    return {
      labels,
      weights,
      subgroups: new Map(subgroups),
      unit: unit?.name,
      units: unit?.units,
      copies: !unit && equal!.repeats > 0 ? multiplicities(equal!.firsts) : undefined,
      duplicates: equal?.repeats ?? 0,
      identities: keepsIdentities
        ? { fingerprints, ids: new Map(ids.map((each) => [each.name.toLowerCase(), each])) }
        : {},
    };
  }

  private oneLabelEach(labels: NumberArray): Records["labels"] {
    const { answers, classes } = this.rules()!;
    if (answers === "several") return undefined;
    if (!classes) return new Float64Array(labels);
    return classes.length <= 128 ? new Int8Array(labels) : new Int32Array(labels);
  }

  private weightsOf({ values }: Numbers): Float64Array {
    const { column, max } = this.plan.weight!;
    const most = Number(max);
    const row = values.findIndex((weight) => !(weight >= 0 && weight <= most));
    if (row < 0) return new Float64Array(values).map((weight) => weight / most);
    const found = Number.isNaN(values[row]) ? "it has no weight" : `its weight is ${values[row]}`;
    throw new RowFault(row, `${found}, and the plan allows weights from 0 to its "max" of ${max}`, column);
  }
}
