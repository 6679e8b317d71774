/** The three routes from the training data alone. */
import { refuse } from "../../base/rejection.js";
import type { TrainingSet } from "../../format/types.js";
import { parseInteger } from "../exact.js";
import { checkSample, demand, demandProved, inEvidence, type Setting } from "./sample.js";

type Route = keyof TrainingSet["routes"];

const NO_PROGRAM = "this route needs a program, and there is none";

/** Keyed by the routes' own type, so one that is decoded and has no check here doesn't compile. */
const ROUTES: Record<Route, (bound: string, train: TrainingSet, setting: Setting) => boolean> = {
  real(bound, train, { guarantees, analysis, isZeroOne }) {
    if (!isZeroOne) refuse("this route needs one loss of 0 or 1 for an example");
    return guarantees.real(train, bound, analysis ?? refuse(NO_PROGRAM), train.stages);
  },
  stored: (bound, train, { guarantees, analysis }) => guarantees.stored(train, bound, analysis ?? refuse(NO_PROGRAM)),
  // That the description gives the files in these bits is an obligation.
  described(bound, train, { guarantees }) {
    const { bits } = train.description ?? refuse("this route needs a description");
    return guarantees.described(train, bound, parseInteger(bits));
  },
};

export function checkTrainingSet(train: TrainingSet, setting: Setting): void {
  demand(setting.task !== "graded", "grades give no guarantee from training data");
  demand(train.units === undefined, "no guarantee from training data allows for units");
  checkSample(train, [setting.isZeroOne ? "errors" : "loss"], setting);
  if (train.routes.real === null && train.stages.length > 0) refuse("a null claim must have no stages");
  for (const route of Object.keys(ROUTES) as Route[]) {
    const bound = train.routes[route];
    if (bound !== null)
      inEvidence(`train.routes.${route}`, () => demandProved(ROUTES[route](bound, train, setting), train, bound));
  }
}
