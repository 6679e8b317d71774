/** Short numbers and lone indices can carry what a model learned, so only a few distinct ones are held fixed. */
import { isFloat } from "../types.js";
import { isFree } from "./fates.js";
import type { Leaf } from "./leaf.js";
import type { Role } from "./role.js";

export const BUDGET = { reals: 16, integers: 32 } as const;

type Pool = keyof typeof BUDGET;

/** After this many indices in even steps, the next one is part of a range, as in an unrolled loop. */
const LEAST_RUN = 4;

/** Beside this many arbitrary numbers in one role, a short one is likely to be short by chance. */
const LEAST_ARBITRARY = 4;

/** The distinct numbers that one role has held. */
class Account {
  readonly charged = new Set<number | Leaf>();
  private readonly seen = new Set<number>();
  private recent: number[] = [];

  /** Notes an index, and tells whether it is new and no part of a range. */
  isLone(index: number): boolean {
    if (this.seen.has(index)) return false;
    this.seen.add(index);
    const run = [...this.recent, index];
    this.recent = run.slice(-LEAST_RUN);
    const step = index - run.at(-2)!;
    return run.length <= LEAST_RUN || run.some((each, at) => at > 0 && each - run[at - 1]! !== step);
  }
}

export class Budget {
  private readonly pools = { reals: new Map<string, Account>(), integers: new Map<string, Account>() };

  private readonly arbitrary = new Map<string, Set<Leaf>>();

  /** Notes a lone number that the role could not hold. */
  noteArbitrary(leaf: Leaf, { key }: Role): void {
    this.arbitrary.set(key, (this.arbitrary.get(key) ?? new Set()).add(leaf));
  }

  charge(leaf: Leaf, role: Role, numbers: readonly number[]): void {
    const type = leaf.source.dataType;
    const accounts = this.pools[isFloat(type) ? "reals" : "integers"];
    const account = accounts.get(role.key) ?? new Account();
    accounts.set(role.key, account);
    for (const number of numbers) {
      const isInRange = type.includes("int") && !account.isLone(number);
      if (!isInRange && !isFree(number, leaf, role))
        account.charged.add(type === "bool" && leaf.size === 1 ? leaf : number);
    }
  }

  /** The roles, by their `key`, that must give up their numbers for the rest to fit, or that training has evidently reached. */
  overspent(): string[] {
    const trained = [...this.arbitrary].flatMap(([key, leaves]) => (leaves.size >= LEAST_ARBITRARY ? key : []));
    return trained.length > 0 ? trained : this.dearest();
  }

  private dearest(): string[] {
    return (Object.keys(BUDGET) as Pool[]).flatMap((pool) => {
      const roles = [...this.pools[pool]].sort(([, a], [, b]) => b.charged.size - a.charged.size);
      const restFrom = (first: number): number =>
        new Set(roles.slice(first).flatMap(([, { charged }]) => [...charged])).size;
      let dropped = 0;
      while (restFrom(dropped) > BUDGET[pool]) dropped++;
      return roles.slice(0, dropped).map(([key]) => key);
    });
  }
}
