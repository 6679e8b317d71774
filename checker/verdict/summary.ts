import type { Statement } from "../format/statement.js";
import type { Analysis } from "../kernel/analysis.js";
import type { Summary } from "./types.js";

/** JSON has no infinity, and any gap of 1 or more says the same. */
const toNumber = (decimal: string): number => Math.min(Number(decimal), Number.MAX_VALUE);

/** Of a statement whose claims the kernel accepted. Counts and conditions come from the replay. */
export function summarise(statement: Statement, analysis: Analysis, keyid: string | null, files: boolean): Summary {
  const { claims, task } = statement.predicate;
  const { gap, holdout } = claims;
  return {
    ok: true,
    structure: claims.structure,
    task: task.kind,
    output: task.output,
    loss: analysis.loss,
    ...(analysis.scale !== undefined && { scale: analysis.scale }),
    inputs: Object.fromEntries(analysis.inputs.map(({ name, shape }) => [name, shape])),
    epsilon: claims.epsilon,
    delta: claims.delta,
    parameters: String(analysis.parameters),
    fixedScalars: String(analysis.fixedScalars),
    bits: String(analysis.bits),
    dimension: { kind: claims.dimension.kind, bound: claims.dimension.bound },
    samples: { real: claims.samples.real, stored: claims.samples.stored },
    ...(gap && {
      gap: { samples: gap.samples, real: gap.real === null ? null : toNumber(gap.real), stored: toNumber(gap.stored) },
    }),
    ...(holdout && {
      holdout: { samples: holdout.samples, loss: toNumber(holdout.loss), bound: toNumber(holdout.bound) },
    }),
    conditions: analysis.conditions,
    subjects: statement.subject.map(({ name, digest, annotations }) => ({
      name,
      sha256: digest.sha256,
      size: annotations.size,
    })),
    weights: statement.predicate.import.weights,
    keyid,
    checked: { signature: keyid !== null, proof: true, files, import: false },
  };
}
