import { activations } from "./activations.js";
import { affine } from "./affine.js";
import { arithmetic } from "./arithmetic.js";
import { attention } from "./attention.js";
import { blocks } from "./blocks.js";
import { encodings } from "./encodings.js";
import { gating } from "./gating.js";
import { graphs } from "./graphs.js";
import { leaves } from "./leaves.js";
import { losses } from "./losses.js";
import { normalisation } from "./normalisation.js";
import { recurrent } from "./recurrent.js";
import { shaping } from "./shaping.js";
import { spatial } from "./spatial.js";
import { special } from "./special.js";
import { splines } from "./splines.js";
import { forests } from "./trees.js";

/** The built-in gates, under the headings by which they are listed. */
export const families = {
  "Affine and polynomial maps": affine,
  Activations: activations,
  Splines: splines,
  "Convolution and pooling": spatial,
  Normalisation: normalisation,
  Attention: attention,
  "Positional encodings": encodings,
  "Gating and experts": gating,
  Graphs: graphs,
  Recurrence: recurrent,
  Blocks: blocks,
  Trees: forests,
  Arithmetic: arithmetic,
  "Special functions": special,
  Shapes: shaping,
  Leaves: leaves,
  Losses: losses,
};

type Families = typeof families;
type Merged<Union> = (Union extends unknown ? (all: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export const gates: Merged<Families[keyof Families]> = Object.assign({}, ...Object.values(families));
