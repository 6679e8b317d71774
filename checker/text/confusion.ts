/** Which classes were taken for which. */
import { showCount } from "../base/numbers.js";
import { isolated, printable } from "../base/printable.js";
import type { SampleSummary } from "../verdict/types.js";
import { quoted, type Row, type Section } from "./rows.js";

type Confusion = NonNullable<SampleSummary["confusion"]>;

/** A wider matrix doesn't fit, so its largest mistakes are listed instead. */
const MOST_DRAWN = 12;
const LONGEST_NAME = 20;
/** Characters in all the names, past which the columns are numbered. */
const WIDEST_HEADING = 32;

function mistakes({ classes, counts }: Confusion): Row[] {
  const cells = counts.flatMap((row, truth) =>
    row.flatMap((count, answer) => (truth === answer || count === "0" ? [] : [{ truth, answer, count }])),
  );
  return cells
    .sort((a, b) => Number(b.count) - Number(a.count))
    .slice(0, MOST_DRAWN)
    .map(({ truth, answer, count }) => [
      showCount(count),
      `${quoted(classes[truth]!)} taken for ${quoted(classes[answer]!)}`,
    ]);
}

/** A name is never cut to fit, since two might then look the same. Long ones are numbered, and listed above. */
function matrix({ classes, counts }: Confusion): { key: Row[]; table: string[][] } {
  const numbers = classes.map((_, index) => `(${index + 1})`);
  const isListed = classes.some((name) => printable(name).length > LONGEST_NAME);
  const names = isListed ? numbers : classes.map((name) => isolated(printable(name)));
  const isNumbered = !isListed && names.join("").length > WIDEST_HEADING;
  const rows = counts.map((row, truth) => [
    isNumbered ? `${numbers[truth]} ${names[truth]}` : names[truth]!,
    ...row.map(showCount),
  ]);
  return {
    key: isListed ? classes.map((name, index) => [numbers[index]!, quoted(name)]) : [],
    table: [["", ...(isNumbered ? numbers : names)], ...rows],
  };
}

export function confusionSections({ confusion }: Pick<SampleSummary, "confusion">, set: string): Section[] {
  if (!confusion) return [];
  if (confusion.classes.length > MOST_DRAWN) {
    const rows = mistakes(confusion);
    return rows.length === 0 ? [] : [{ title: `The commonest mistakes on the ${set} set`, rows }];
  }
  const { key, table } = matrix(confusion);
  const rows: Row[] = [["", "A row for each true label, and a column for each of the model's answers."], ...key];
  return [{ title: `Confusion matrix of the ${set} set`, rows, table }];
}
