/** What src/ may use of this folder. */
export { exitStatus, type Failure, type Rejected, rejectedBy, worded } from "./failure.js";
export { plural, showBytes, showCount } from "./numbers.js";
export {
  asOption,
  joined,
  type Mention,
  mentionsIn,
  type OptionValue,
  type Phrase,
  phrase,
  type Spelling,
  spell,
} from "./phrase.js";
export { printable, printableJson } from "./printable.js";
export { type ErrorCode, type Objection, Rejection } from "./rejection.js";
export type { Progress, Watch } from "./watch.js";
