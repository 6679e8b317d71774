import type { Command } from "commander";
import { grouped } from "../base/wording.js";
import { sampleSize } from "../claims/sample-size.js";
import { SIZE } from "../options/table.js";
import { examples, optionsOf, withFlags } from "./flags.js";

const percent = (share: number | string): string => `${Number((100 * Number(share)).toPrecision(10))}%`;

function printSize(flags: { json?: boolean }): void {
  const options = optionsOf(SIZE, flags);
  const size = sampleSize(options);
  const { atLeast, atMost, expect } = options;
  const goal = atLeast === undefined ? `at most ${percent(atMost!)}` : `at least ${percent(atLeast)}`;
  const lines = [
    `${grouped(size.cases)} cases.`,
    `If the rate is ${percent(expect!)}, that many or more show that it is ${goal} with a chance of ${percent(size.power)} or better.`,
    `The goal is then met with up to ${grouped(size.mostMisses)} of them going the wrong way.`,
    "Cases are independent rows that the metric counts: for recall, the positives.",
  ];
  console.log(flags.json ? JSON.stringify({ ok: true, ...size }) : lines.join("\n"));
}

export function addSize(program: Command): void {
  withFlags(program.command("size").description("say how many cases a goal for a rate needs"), SIZE)
    .option("--json", "print it as JSON")
    .addHelpText(
      "after",
      examples("size --at-least 0.85 --expect 0.92", "size --at-most 0.05 --expect 0.03 --power 0.9"),
    )
    .action(printSize);
}
