import type { Command } from "commander";
import type { PlanFile } from "../../checker/format/index.js";
import { FIRST_PLAN_OPTIONS } from "../options/calls.js";
import { firstPlan } from "../pipeline/index.js";
import { demandWritable, emit, namesFile } from "./files.js";
import { examples, optionsOf, withFlags } from "./flags.js";
import { conclude } from "./terminal.js";

/** Each field, and each metric, on a line of its own, so that it is easy to edit. */
function planText({ metrics, ...fields }: PlanFile): string {
  const inline = (value: unknown): string => JSON.stringify(value, null, 1).replace(/\n\s*/g, " ");
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [`  "${name}": ${inline(value)}`],
  );
  if (metrics) lines.push(`  "metrics": [\n${metrics.map((metric) => `    ${inline(metric)}`).join(",\n")}\n  ]`);
  return `{\n${lines.join(",\n")}\n}\n`;
}

function writePlan(model: string, flags: { out?: string; json?: boolean }): Promise<void> {
  const options = optionsOf(FIRST_PLAN_OPTIONS, flags);
  const inputs = [model, ...(options.data === undefined ? [] : [options.data])];
  if (namesFile(flags.out)) demandWritable(flags.out, "plan", inputs);
  return conclude(firstPlan(model, options), (plan) => emit(planText(plan), flags.out, "plan", inputs), flags);
}

export function addPlan(program: Command): void {
  const command = program
    .command("plan")
    .description("write a first plan to edit, from the model and the data's columns; nothing is scored")
    .argument("<model>");
  withFlags(command, FIRST_PLAN_OPTIONS)
    .option("--out <file>", "where to write it; by default standard output")
    .option("--json", "print any error as JSON too")
    .addHelpText("after", examples("plan model.onnx --data test.csv --label income --out plan.json"))
    .action(writePlan);
}
