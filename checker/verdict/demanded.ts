/** The verifier's demands, for a certificate that met them all. */
import { quoted } from "../base/printable.js";
import type { Objection } from "../base/rejection.js";
import type { OptionName } from "../options/table.js";
import type { Demands } from "./policy.js";
import type { Demanded, Summary } from "./types.js";

export function demandsMet({ plan, ceilings, dims, gates }: Demands, summary: Summary): Demanded[] {
  const { maxLoss, maxPartLoss, by, task, label, loss, scale, takesVacuous } = gates;
  const set = summary.test ? "test" : "training";
  const meanings = { epsilon: "the gap, epsilon,", delta: "the chance of failure, delta," };
  const all: (readonly [OptionName, string | undefined])[] = [
    ["plan", plan && "the certificate's plan equals yours"],
    [
      "maxLoss",
      maxLoss &&
        `the ${set} set guarantees a loss of at most ${maxLoss}${takesVacuous ? ", though you allowed that to be vacuous" : ""}`,
    ],
    [
      "maxPartLoss",
      maxPartLoss && `every subgroup by ${by.map(quoted).join(", ")} has a loss of at most ${maxPartLoss}`,
    ],
    ["task", task && `the task is ${task}`],
    ["label", label && `the label is ${quoted(label)}`],
    ["loss", loss && `the loss is ${quoted(loss)}`],
    ["scale", scale && `the loss reaches 1 at an error of ${scale}`],
    ...ceilings.map(({ name, text }) => [name, `${meanings[name]} is at most ${text}`] as const),
    ...dims.map(([name, length]) => ["dims", `the dimension ${quoted(name)} is ${length}`] as const),
  ];
  return all.flatMap(([option, met]) => (met ? [{ option, met }] : []));
}

/** Those that no gate objected to. A limit on the loss rests on the other gates too, so it stands only if all were open. */
export function stillMet(demanded: readonly Demanded[], objections: readonly Objection[]): Demanded[] {
  const closed = objections.flatMap(({ at }) => (typeof at === "string" ? [] : [at.option]));
  const isLimit = (option: OptionName): boolean => option === "maxLoss" || option === "maxPartLoss";
  return demanded.filter(({ option }) => (isLimit(option) ? closed.length === 0 : !closed.includes(option)));
}
