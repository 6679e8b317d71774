/** Searches the settings: first of all the tensors together, and then of one at a time, the dearest first. */
import { indices } from "../program/shape.js";
import { tensorsOf } from "./parts.js";
import type { Report } from "./progress.js";
import { isWhole } from "./tensors.js";
import type { Setting, Settings, Trial, Trials } from "./trials.js";

const KEPT: Setting = { kind: "kept" };
const REVERTED: Setting = { kind: "reverted" };
const grid = (level: number): Setting => ({ kind: "grid", level, zeroed: [] });
/** Its level is minus the number of digits, so that here too a higher one is coarser. */
const digits = (count: number): Setting => ({ kind: "digits", level: -count });

const MOST_DIGITS = 10;
const MOST_LEVEL = 40;
/** Of the units that are least missed, this many are each tried. */
const UNITS_TRIED = 3;

function shifted(setting: Setting, by: number): Setting {
  if (setting.kind === "grid")
    return { ...setting, level: Math.max(-MOST_LEVEL, Math.min(MOST_LEVEL, setting.level + by)) };
  return setting.kind === "digits" ? digits(Math.max(0, Math.min(MOST_DIGITS, -setting.level - by))) : setting;
}

export class Search {
  private best!: Trial;
  private readonly tried = new Set<string>();
  private readonly loose: number[];
  private readonly layers: number[];

  /** `orders` are each layer's units, the least missed first. */
  constructor(
    private readonly trials: Trials,
    private readonly orders: readonly (readonly number[])[],
    private readonly report: Report,
  ) {
    const { loose, layers } = trials.parts;
    this.loose = indices(loose.length);
    this.layers = indices(layers.length).map((index) => loose.length + index);
  }

  async run(): Promise<Trial> {
    const all = [...this.loose, ...this.layers];
    this.best = await this.trials.run(all.map(() => KEPT));
    await this.attempt(this.with(all, (_, index) => (this.isRevertible(index) ? REVERTED : KEPT)));
    await this.together(this.layers, [grid(0), grid(-8)]);
    await this.together(this.loose, [digits(3), grid(-2), REVERTED]);
    for (let before: Trial | undefined; before !== this.best; ) {
      before = this.best;
      for (const index of all.toSorted((a, b) => this.best.bits[b]! - this.best.bits[a]!)) await this.alone(index);
      await this.slide(this.layers, 1);
    }
    return this.best;
  }

  private async together(some: readonly number[], starts: readonly Setting[]): Promise<void> {
    const fitting = (start: Setting, index: number): Setting => {
      const tensor = this.trials.parts.loose[index];
      if (start === REVERTED && !this.isRevertible(index)) return this.best.settings[index]!;
      return start.kind === "digits" && tensor && isWhole(tensor) ? grid(-2) : start;
    };
    for (const start of starts) await this.attempt(this.with(some, (_, index) => fitting(start, index)));
    await this.slide(some, 2);
  }

  private async alone(index: number): Promise<void> {
    const { kind } = this.best.settings[index]!;
    const tensor = this.trials.parts.loose[index];
    const starts = tensor ? [grid(0), ...(isWhole(tensor) ? [] : [digits(2)])] : [grid(-2)];
    for (const start of [...starts, ...(this.isRevertible(index) && tensor ? [REVERTED] : [])])
      if (start.kind !== kind) await this.attempt(this.with([index], () => start));
    if (!tensor) await this.zeroUnits(index);
    await this.slide([index], 2);
    await this.slide([index], 1);
  }

  /** Coarser for as long as that helps; or else finer. */
  private async slide(some: readonly number[], by: number): Promise<void> {
    for (const direction of [by, -by]) {
      let moves = 0;
      while (await this.attempt(this.with(some, (setting) => shifted(setting, direction * (1 + (moves >> 1))))))
        moves++;
      if (moves > 0) return;
    }
  }

  /** A wide layer loses an eighth of its units at a time. */
  private async zeroUnits(index: number): Promise<void> {
    const order = this.orders[index - this.loose.length]!;
    for (let misses = 0; misses < UNITS_TRIED; ) {
      const setting = this.best.settings[index]!;
      if (setting.kind !== "grid") return;
      const live = order.filter((unit) => !setting.zeroed.includes(unit));
      const count = Math.max(1, live.length >> (3 + misses));
      const some = count > 1 ? live.slice(0, count) : live.slice(misses, misses + 1);
      if (some.length === live.length) return;
      const zeroed = [...setting.zeroed, ...some].sort((a, b) => a - b);
      if (!(await this.attempt(this.with([index], () => ({ ...setting, zeroed }))))) misses++;
    }
  }

  private isRevertible(index: number): boolean {
    const { loose, layers } = this.trials.parts;
    const tensors = index < loose.length ? [loose[index]!] : tensorsOf(layers[index - loose.length]!.rounder.layer);
    return tensors.every(({ counterpart }) => counterpart !== undefined);
  }

  private with(some: readonly number[], change: (setting: Setting, index: number) => Setting): Settings {
    return this.best.settings.map((setting, index) => (some.includes(index) ? change(setting, index) : setting));
  }

  /** Whether these are now the best. */
  private async attempt(settings: Settings): Promise<boolean> {
    const [key, most] = [JSON.stringify(settings), this.trials.parts.trials];
    if (this.tried.size >= most || this.tried.has(key) || key === JSON.stringify(this.best.settings)) return false;
    await this.report(this.tried.size / most, `trial ${this.tried.size + 1} of at most ${most}`);
    this.tried.add(key);
    const trial = await this.trials.run(settings);
    if (!(trial.rating < this.best.rating)) return false;
    this.best = trial;
    return true;
  }
}
