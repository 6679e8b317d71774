/** The standard losses, for use in a loss of the file's own. Each reads an output and a label. */
import { standardGates } from "../../../program/standard.js";
import { defaulted } from "../fields.js";
import { type Gate, gate } from "../gate.js";
import { positive } from "../kinds.js";

const fields = { scale: defaulted(positive, 1, "The error at which the loss is 1.") };

function standard(name: string): Gate<typeof fields, never> {
  return gate({
    summary: standardGates.get(`std:${name}`)!.summary,
    arity: [2, 2],
    inline: true,
    fields,
    build: (_, [u, label], { scale }) => u.gate(name, label, scale),
  });
}

export const losses = {
  "squared-loss": standard("squared-loss"),
  "absolute-loss": standard("absolute-loss"),
  "cross-entropy-loss": standard("cross-entropy-loss"),
  "kl-loss": standard("kl-loss"),
};
