/** Full binary trees of a given depth, as Jin defines them. A split sends x left if x[feature] ≤ threshold. */

import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import { squeeze } from "../../../layers/shaping.js";
import { isReal } from "../../../program/element-type.js";
import { REALS } from "../../../program/facts/range.js";
import { indices, type Shape, sameShape, showShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Router } from "../../../program/value.js";
import { defaulted, required } from "../fields.js";
import { gate } from "../gate.js";
import { size } from "../kinds.js";
import type { Site } from "../site.js";

/** The splits aren't tensors of the program, so a run reads them straight from its inputs file. */
function givenSplits(
  site: Site,
  part: string,
  shape: Shape,
  allows: (value: unknown) => boolean,
  what: string,
): number[] {
  const name = site.parameterName(part);
  const given = site.feeds?.get(name);
  if (given && sameShape(given.shape, shape) && given.data.every(allows)) return given.data as number[];
  return refuse("usage", `The inputs file must give ${quoted(name)}: ${what}, with shape ${showShape(shape)}.`, name);
}

/** Split s of a tree has the children 2s + 1 and 2s + 2. */
function routerOf(site: Site, trees: number, splits: number): Router {
  return (x) => {
    const isFeature = (value: unknown): boolean => Number.isInteger(value) && (value as number) in x;
    const features = givenSplits(site, "features", [trees, splits], isFeature, `indices below ${x.length}`);
    const thresholds = givenSplits(site, "thresholds", [trees, splits], Number.isFinite, "numbers");
    return indices(trees).map((tree) => {
      let node = 0;
      while (node < splits) {
        const split = tree * splits + node;
        node = 2 * node + (x[features[split]!]! <= thresholds[split]! ? 1 : 2);
      }
      return tree * (splits + 1) + node - splits;
    });
  };
}

/** The leaf that each tree reaches, numbered through all the trees. */
function route(site: Site, x: Tensor, trees: number, depth: number): Tensor {
  if (!isReal(site.type)) site.fail(`needs a floating type for its thresholds, not ${site.type}.`);
  if (!Number.isSafeInteger(trees * 2 ** depth)) site.fail("has 2^53 leaves or more.");
  const routing = { numeric: x.size, categories: [], comparison: "<=", threshold: site.type, trees, depth } as const;
  const router = routerOf(site, trees, 2 ** depth - 1);
  return site.builder.route({ name: `${site.label}.splits`, ...routing }, x.reshape([-1]), undefined, router);
}

function votes(site: Site, x: Tensor, trees: number, depth: number, classes: number): Tensor {
  const reached = route(site, x, trees, depth);
  const leaves = site.weight("leaves", [trees, 2 ** depth], { type: `choice:${classes}`, range: REALS });
  return site.builder
    .lift(1)
    .broadcast([trees])
    .scatterAdd(leaves.reshape([-1]).gather(reached), classes);
}

const trees = required(size, "The number of trees.");
const depth = required(size, "The splits on each path.");
const classes = required(size, "The number of classes. Each leaf holds one.");

export const forests = {
  "decision-tree": gate({
    summary: "1 for the class of the leaf that the input reaches, and 0 for the others",
    aliases: ["tree"],
    inline: true,
    fields: { depth, classes },
    build: (site, [x], { depth, classes }) => votes(site, x, 1, depth, classes),
  }),
  "voting-forest": gate({
    summary: "the number of trees that vote for each class",
    inline: true,
    fields: { trees, depth, classes },
    build: (site, [x], { trees, depth, classes }) => votes(site, x, trees, depth, classes),
  }),
  "additive-forest": gate({
    summary: "the sum of the real scores at the leaves that the input reaches, as in boosting",
    aliases: ["boosted-trees"],
    inline: true,
    fields: { trees, depth, units: defaulted(size, 1, "The scores that each leaf holds.") },
    build(site, [x], { trees, depth, units }) {
      const reached = route(site, x, trees, depth);
      const leaves = site.weight("leaves", [trees, 2 ** depth, units]);
      return squeeze(leaves.reshape([-1, units]).gather(reached).sum(0), 0);
    },
  }),
};
