import type { Definition, Operation, Step } from "../../checker/format/index.js";

export const referenceTo = (id: string, result: number): string => (result === 0 ? id : `${id}:${result}`);

/** What a step does, without its place in a derivation. */
export function operationOf({ id, rule, premises, label, conclusions, ...operation }: Step): Operation {
  return operation as Operation;
}

/** Runs a definition's steps in order, with `apply` giving each step's results from its premises. */
export function interpret<T>(
  definition: Omit<Definition, "name">,
  premises: readonly T[],
  apply: (step: Step, premises: T[]) => readonly T[],
): T[] {
  const known = new Map<string, T>(definition.premises.map((name, index) => [name, premises[index]!]));
  const lastUser = new Map(definition.steps.flatMap((step) => step.premises.map((name) => [name, step] as const)));
  for (const result of definition.results) lastUser.delete(result);
  const read = (reference: string): T => {
    if (!known.has(reference)) throw new Error(`${reference} is not in scope`);
    return known.get(reference)!;
  };
  for (const step of definition.steps) {
    for (const [index, result] of apply(step, step.premises.map(read)).entries()) {
      known.set(referenceTo(step.id, index), result);
    }
    // Values can be large, so each is dropped after its last use.
    for (const name of step.premises) if (lastUser.get(name) === step) known.delete(name);
  }
  return definition.results.map(read);
}
