/** How much a valid verdict is worth: what the page checked, and what it wasn't given or can't see. */
import { printable } from "../base/printable.js";
import { pinsPlan } from "../text/checked.js";
import { goalsIn } from "../text/results.js";
import { inWords, quoted, type Row, some } from "../text/rows.js";
import { unmetGoals } from "../verdict/goals.js";
import type { Passed, Summary } from "../verdict/types.js";
import type { Role } from "./items.js";
import { namesInWords, type Unused, unusedWarning } from "./unused.js";

/** What the page knows of its own sight. */
export interface Sight {
  listed: ReadonlySet<Role>;
  /** The keys that were used, if they came out of the model's folder. */
  foundKeys: readonly string[];
  /** The same of the champion. */
  foundChampion?: string;
  unused: Unused;
}

export interface Standing {
  /** Only `full` is green. */
  grade: "full" | "partial" | "vacuous" | "unmet";
  headline: string;
  warnings: string[];
  /** For "What was checked". */
  rows: Row[];
}

const UNSEEN =
  "The page sees only the files that the browser hands it, as they were listed when you gave them. Chromium leaves " +
  "symbolic links out, so a linked file that the certificate doesn't list would pass here. The tamecert-check command sees it.";

function checksOf({ summary: { checked, test, train }, demanded }: Passed): [name: string, isDone: boolean][] {
  const checks: [string, boolean | undefined][] = [
    ["signature", checked.signature],
    ["proof", true],
    ["model files", checked.files],
    ["test data", test?.checked.data],
    ["training data", train?.checked.data],
    ["plan", pinsPlan(demanded) || (goalsIn(test?.results).length > 0 ? false : undefined)],
    ["champion", test?.champion?.checked.files],
    ["description", train?.describedBits ? checked.description : undefined],
  ];
  return checks.filter((check): check is [string, boolean] => check[1] !== undefined);
}

function warningsOf({ uncovered, ignored }: Summary, { listed, foundKeys, foundChampion, unused }: Sight): string[] {
  const names = (files: readonly string[]): string => some(files, quoted).join(", ");
  const warnings = [
    ...unusedWarning(unused),
    foundChampion !== undefined &&
      `The champion came with the model (${quoted(foundChampion)}), so the signer chose it. Give your own copy of the model in use.`,
    listed.size > 0 && `Not checked: that the folder holds nothing else. ${UNSEEN}`,
    foundKeys.length > 0 &&
      `The key came with the model (${printable(foundKeys.join(", "))}), so it doesn't show who signed: whoever changed the folder could have changed the key. Give a key that you got from the signer.`,
    uncovered && `Not covered: ${names(uncovered)}. A loader might use these, and the certificate doesn't bind them.`,
    ignored && `Ignored, as you asked: ${names(ignored)}. A loader might use these, and they are not certified.`,
  ];
  return warnings.filter((text) => typeof text === "string");
}

export function standingOf(examined: Passed, isVacuous: boolean, sight: Sight): Standing {
  const { summary } = examined;
  const checks = checksOf(examined);
  const those = (isDone: boolean): string[] => checks.filter((check) => check[1] === isDone).map(([name]) => name);
  const [done, left] = [those(true), those(false)];
  const warnings = [...(left.length > 0 ? [`Not checked: the ${inWords(left)}.`] : []), ...warningsOf(summary, sight)];
  const isPartial = warnings.length > 0;
  const isUnmet = summary.test !== undefined && unmetGoals(summary.test).length > 0;
  const reservations = [
    isUnmet && "not every goal is met",
    isVacuous && "vacuous",
    isPartial && "only partly checked",
  ].filter((words) => words !== false);
  const passed = `${inWords(done)} passed.`;
  const verdict = reservations.length > 0 ? `${inWords(reservations)}. The ${passed}` : `the ${passed}`;
  const { names } = sight.unused;
  return {
    grade: isUnmet ? "unmet" : isVacuous ? "vacuous" : isPartial ? "partial" : "full",
    headline: `VALID: ${verdict}${names.length > 0 ? ` Not used: ${namesInWords(names, 1)}.` : ""}`,
    warnings,
    rows: sight.listed.size > 0 ? [["NOT CHECKED", "Does the folder hold nothing else? That needs the command."]] : [],
  };
}
