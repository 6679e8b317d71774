/** Older statements in today's shape. */
import type { Evidence, Plan, Remarks, Statement } from "./types.js";
import type * as V1 from "./v1/types.js";
import type * as V2 from "./v2/types.js";

const GUESSED = "task guessed";

/** Version 1 has no field for remarks, so they were written as the first input's label. Any other label holds none. */
export function remarksInLabel(label = ""): Remarks | undefined {
  const phrases = label.split("; ");
  const origins = phrases
    .filter((phrase) => phrase !== GUESSED)
    .map((phrase) => /^(model|base) from (hf:\/\/.*)$/.exec(phrase)?.slice(1));
  if (!origins.every((origin) => origin !== undefined)) return undefined;
  return {
    ...(origins.length > 0 && { sources: Object.fromEntries(origins) }),
    ...(phrases.includes(GUESSED) && { taskIsGuess: true }),
  };
}

export function fromVersion1({ subject, predicate }: V1.Statement): Statement {
  const remarks = remarksInLabel(predicate.derivation.find(({ op }) => op === "input")?.label);
  return { subject, predicate: { ...predicate, ...(remarks && { remarks }) }, chainsAreLiterals: true };
}

/** The plan that the signer's flags would make today. The label's own parts come with every plan. */
function planOf({ evidence: { reading, test, train }, claims }: V2.StatementV2["predicate"]): Plan {
  const { label } = (test ?? train)!;
  const by = [...new Set(test?.parts.map((part) => part.by))].filter((column) => column !== label);
  return {
    ...reading,
    label,
    delta: String(Number(claims.delta)),
    ...(test && { tries: Number(test.tries) }),
    ...(by.length > 0 && { by }),
  };
}

const undiscounted = <S extends V2.Score>(score: S): S & { copies: string } => ({ ...score, copies: score.examples });

export function fromVersion2({ subject, predicate }: V2.StatementV2): Statement {
  const { runtime, reading, test, train } = predicate.evidence;
  const evidence: Evidence = {
    countsAreCeilings: true,
    runtime,
    plan: planOf(predicate),
    reading,
    answer: { from: "scores", output: predicate.task.output },
    ...(test && {
      test: {
        ...undiscounted(test),
        parts: test.parts.map(undiscounted),
        cautions: [],
        groupings: [],
        leaves: [],
        results: [],
      },
    }),
    ...(train && { train: { ...undiscounted(train), cautions: [] } }),
  };
  return { subject, predicate: { ...predicate, evidence } };
}
