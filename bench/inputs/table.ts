/** A synthetic table like a census: five numbers, five categories, some missing values, and a noisy label. */
import { appendFileSync } from "node:fs";

const CATEGORIES = { employer: 7, household: 7, occupation: 14, region: 5, shift: 2 };
const HEADER = ["age", "schooling", "gain", "loss", "hours", ...Object.keys(CATEGORIES), "label"];
const ROWS_A_WRITE = 100_000;

export const BYTES_A_ROW = 80;

export function writeTable(path: string, rows: number): void {
  let state = 1;
  const below = (count: number): number => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * count);
  };
  const line = (): string => {
    const [age, schooling, hours] = [17 + below(70), 1 + below(16), 5 + below(140) / 2];
    const [gain, loss] = [below(8) === 0 ? below(20_000) : 0, below(20) === 0 ? below(3000) : 0];
    const codes = Object.values(CATEGORIES).map(below);
    const signal =
      schooling / 4 - Math.abs(age - 50) / 15 + gain / 5000 + hours / 40 + (codes[1]! % 2) - (codes[2]! % 3);
    const words = Object.keys(CATEGORIES).map((name, index) => `${name}-${codes[index]}`);
    const label = Number(signal + (below(300) + below(300)) / 100 > 6);
    return `${age},${schooling},${gain},${loss},${below(20) === 0 ? "" : hours.toFixed(1)},${words.join(",")},${label}\n`;
  };
  appendFileSync(path, `${HEADER.join(",")}\n`);
  for (let done = 0; done < rows; done += ROWS_A_WRITE)
    appendFileSync(path, Array.from({ length: Math.min(ROWS_A_WRITE, rows - done) }, line).join(""));
}
