/** Why a program can't be proved, and the way out. */

import type { Objection } from "../../checker/base/index.js";
import { asOption, type Phrase, phrase, spell } from "../../checker/base/index.js";
import { listed, quoted } from "../base/wording.js";
import { option } from "../options/table.js";
import type { Facts, Fault } from "../program/facts/facts.js";
import { isWithin, showRange } from "../program/facts/range.js";
import { nodesOf, type Program, rootsOf } from "../program/node.js";
import { allSteps, unboundedLeaves } from "./blame.js";

/** Tracing a cause walks the program, so only this many faults get one. */
const MOST_TRACED = 100;

function causeOfUnbounded(argument: Facts): Phrase {
  const leaves = unboundedLeaves(argument).flatMap(({ operation }) =>
    operation.op === "input" || operation.op === "parameter" ? [`${operation.op} ${quoted(operation.name)}`] : [],
  );
  if (leaves.length === 0) return "No declared range would bound it. Clip it first, or squash it with tanh or sigmoid.";
  const ordered = [
    ...leaves.filter((leaf) => leaf.startsWith("input")),
    ...leaves.filter((leaf) => !leaf.startsWith("input")),
  ];
  return phrase`It is unbounded because of ${listed(ordered)}. Declare ${leaves.length === 1 ? "its range" : "their ranges"} with ${option("ranges")}.`;
}

function wayOut({ needs, argument }: Fault): Phrase {
  if (needs === "bounded") return phrase`\n${causeOfUnbounded(argument!)}`;
  if (needs === "positive")
    return phrase`\nAdd a positive constant to a value that is never negative, or declare a range with ${option("ranges")}.`;
  return needs === "finite" ? "\nGive it an integer type, or compute it by a comparison or an argmax." : "";
}

function lossProblems({ regression }: Program): Objection[] {
  const range = regression?.loss.facts.range;
  if (!range || isWithin(range, 0, 1)) return [];
  const message = `Can't prove that the loss lies within [0, 1]: its range is ${showRange(range)}.\nClip it, or use a standard loss.`;
  return [{ code: "unprovable", message, at: "loss" }];
}

function doubtsOf(program: Program): Objection[] {
  return nodesOf(program).flatMap(({ operation, doubt }) =>
    doubt && operation.op === "parameter" ? [{ code: "unsupported", message: doubt, at: operation.name }] : [],
  );
}

/** One problem for each node whose side condition fails. */
export function problemsOf(program: Program): Objection[] {
  const faulty = allSteps(rootsOf(program).map((root) => root.facts)).filter((step) => step.fault);
  const distinct = new Map(faulty.map((step) => [`${step.site}\n${spell(step.fault!.message, asOption)}`, step]));
  const problems = [...distinct.values()].map(({ site, operation, fault }, index): Objection => {
    const at = site || operation.op;
    const message = phrase`Can't prove node ${quoted(at)} definable: ${fault!.message}.${index < MOST_TRACED ? wayOut(fault!) : ""}`;
    return { code: "unprovable", message, at };
  });
  return [...doubtsOf(program), ...problems, ...lossProblems(program)];
}
