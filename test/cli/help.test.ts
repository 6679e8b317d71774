import { expect, it } from "vitest";
import { CERTIFY_OPTIONS, COMPRESS_OPTIONS, EVALUATE_OPTIONS } from "../../src/options/calls.js";
import { workspace } from "../support/cli.js";

it.each([
  ["certify", CERTIFY_OPTIONS],
  ["evaluate", EVALUATE_OPTIONS],
  ["compress", COMPRESS_OPTIONS],
])("%s --help lists every flag, in groups of at most eight", (command, table) => {
  const { stdout } = workspace().tamecert(`${command} --help`);
  expect(Object.values(table).filter(({ synopsis }) => synopsis && !stdout.includes(synopsis))).toEqual([]);
  const groups = stdout.split("\n\n").map((group) => group.match(/^ {2}--/gm)?.length ?? 0);
  expect(Math.max(...groups)).toBeLessThanOrEqual(8);
});
