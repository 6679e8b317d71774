import { readFileSync } from "node:fs";

/** The records of a file that holds one JSON value a line. */
export const recorded = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
