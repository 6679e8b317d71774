/** The only place that puts stages in order. The library and the command line are two front ends to it. */
export { audit } from "./audit.js";
export { certify } from "./certify.js";
export { check } from "./check.js";
export { compress } from "./compress.js";
export { derive } from "./derive.js";
export { diff } from "./diff.js";
export { evaluate } from "./evaluate.js";
export { firstPlan } from "./first-plan.js";
export { importModel } from "./import.js";
export { inspect } from "./inspect.js";
export { run } from "./run.js";
export { sign } from "./sign.js";
