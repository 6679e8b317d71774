/** Why a program can't be proved, and the way out. */
import type { Problem } from "../../checker/engine.js";
import { type Program, rootsOf } from "../program/node.js";
import { listed, quoted } from "../base/wording.js";
import { allSteps, unboundedLeaves } from "./blame.js";
import type { Facts, Fault } from "../program/facts/facts.js";
import { isWithin, showRange } from "../program/facts/range.js";

/** Tracing a cause walks the program, so only this many faults get one. */
const MOST_TRACED = 100;

function causeOfUnbounded(argument: Facts): string {
  const leaves = unboundedLeaves(argument).flatMap(({ operation }) =>
    operation.op === "input" || operation.op === "parameter" ? [`${operation.op} ${quoted(operation.name)}`] : [],
  );
  if (leaves.length === 0) return "No declared range would bound it. Clip it first, or squash it with tanh or sigmoid.";
  const ordered = [
    ...leaves.filter((leaf) => leaf.startsWith("input")),
    ...leaves.filter((leaf) => !leaf.startsWith("input")),
  ];
  return `It is unbounded because of ${listed(ordered)}. Declare ${leaves.length === 1 ? "its range" : "their ranges"} with --range.`;
}

function wayOut({ needs, argument }: Fault): string {
  if (needs === "bounded") return `\n${causeOfUnbounded(argument!)}`;
  if (needs === "positive")
    return "\nAdd a positive constant to a value that is never negative, or declare a range with --range.";
  return needs === "finite" ? "\nGive it an integer type, or compute it by a comparison or an argmax." : "";
}

function lossProblems({ regression }: Program): Problem[] {
  const range = regression?.loss.facts.range;
  if (!range || isWithin(range, 0, 1)) return [];
  const message = `Can't prove that the loss lies within [0, 1]: its range is ${showRange(range)}.\nClip it, or use a standard loss.`;
  return [{ code: "unprovable", message, at: "loss" }];
}

/** One problem for each node whose side condition fails. */
export function problemsOf(program: Program): Problem[] {
  const faulty = allSteps(rootsOf(program).map((root) => root.facts)).filter((step) => step.fault);
  const distinct = new Map(faulty.map((step) => [`${step.site}\n${step.fault!.message}`, step]));
  const problems = [...distinct.values()].map(({ site, operation, fault }, index): Problem => {
    const at = site || operation.op;
    const message = `Can't prove node ${quoted(at)} definable: ${fault!.message}.${index < MOST_TRACED ? wayOut(fault!) : ""}`;
    return { code: "unprovable", message, at };
  });
  return [...problems, ...lossProblems(program)];
}
