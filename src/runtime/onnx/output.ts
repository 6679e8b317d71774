/** Which output of a graph is the answer, which holds the scores, and what the graph says of them. */
import { phrase } from "../../../checker/base/index.js";
import { refuse } from "../../base/errors.js";
import { listed, quoted, suggestion } from "../../base/wording.js";
import type { GraphNode, ValueInfo } from "../../import/onnx/proto/model.js";
import { dataTypeOf, isFloat } from "../../import/onnx/types.js";
import { option } from "../../options/table.js";
import type { Runner } from "../types.js";
import { decisionOf, isClassifier } from "./labels.js";
import { listNamed, type Wiring } from "./wiring.js";

export interface LabelOutput {
  name: string;
  /** How it spells each class, in the order of the scores. Absent where that is the class's place. */
  labels?: readonly string[];
}

export interface JudgedOutput extends Pick<Runner, "output" | "task" | "classes" | "threshold" | "givesOnlyAnswers"> {
  /** The tensor to fetch. For a ZipMap, which runtimes fail on, that is its input. */
  fetched: string;
  label?: LabelOutput;
  /** Set if the first of two scores rises with the second class. */
  isReversed?: boolean;
  /** For a ZipMap: the scores' places by the sorted order of its labels, in which the program gives them. */
  programOrder?: readonly number[];
  /** Whether the graph itself turns its scores into probabilities. */
  endsInProbabilities?: boolean;
}

const LABEL_NAME = /label|class|predict|answer|decision/i;
const CHOOSES = /^(Arg(Max|Min)|TopK|(Greater|Less)(OrEqual)?|Binarizer|Sign|Round|If|\w+Classifier)$/;
const NO_THRESHOLD = { value: 0, isCertain: false };

/** A ZipMap has no tensor type, and nor has an output whose type is left to the runtime. */
const mayHoldFloats = ({ code }: ValueInfo): boolean => code === undefined || isFloat(dataTypeOf(code) ?? "bool");

function isLabel(output: ValueInfo, wiring: Wiring): boolean {
  const { name, code = 0 } = output;
  if (!wiring.varies(name)) return false;
  const decision = decisionOf(name, undefined, wiring);
  if (decision?.node.op === "TopK") return wiring.stored(decision.node.inputs[1])?.join() === "1";
  // A float that only follows from a comparison, as a stump's prediction does, may be no class.
  if (mayHoldFloats(output))
    return decision !== undefined && (output.code === undefined || wiring.graph.outputs.length > 1);
  if (decision || LABEL_NAME.test(name) || dataTypeOf(code) === "string") return true;
  const source = wiring.chainTo(name).at(-1);
  return source?.op !== "ReduceSum" && [...wiring.ancestorsOf(name)].some(({ op }) => CHOOSES.test(op));
}

/** The scores that a label is decided from: those that share its computation furthest, and any that it is read off. */
function scoresBehind(label: ValueInfo, scored: readonly ValueInfo[], wiring: Wiring): ValueInfo[] {
  if (scored.length < 2) return [...scored];
  const own = wiring.ancestorsOf(label.name);
  const shared = new Map(
    scored.map((scores) => {
      const theirs = wiring.ancestorsOf(scores.name);
      return [scores, wiring.graph.nodes.findLastIndex((node) => own.has(node) && theirs.has(node))];
    }),
  );
  const furthest = Math.max(...shared.values());
  return scored
    .filter((scores) => shared.get(scores) === furthest || own.has(wiring.producerOf(scores.name)!))
    .sort((a, b) => shared.get(b)! - shared.get(a)!);
}

function theOne(labels: readonly ValueInfo[]): ValueInfo | undefined {
  const named = labels.length > 1 ? labels.filter(({ name }) => LABEL_NAME.test(name)) : labels;
  if (labels.length === 0 || named.length === 1) return named[0];
  const names = listed(labels.map(({ name }) => quoted(name)));
  return refuse(
    "usage",
    phrase`Any of the outputs ${names} could be the model's answer. Name it with ${option("output")}.`,
    option("output"),
  );
}

function widthOf(scores: ValueInfo | undefined): number | undefined {
  const last = scores?.dimensions?.length === 2 ? scores.dimensions[1] : undefined;
  return typeof last === "number" && last > 1 ? last : undefined;
}

const arePlaces = (labels: readonly string[]): boolean => labels.every((label, place) => label === String(place));

/** With no probabilities, a kernel SVM scores each pair of classes, and a positive score is a vote for the first. */
const scoresPairs = (node: GraphNode | undefined): boolean =>
  node?.op === "SVMClassifier" && Boolean(listNamed(node, "vectors_per_class")) && !listNamed(node, "prob_a");

function answersAlone({ name }: ValueInfo, count: number | undefined, wiring: Wiring): JudgedOutput {
  const decision = decisionOf(name, count, wiring);
  const labels = decision?.labels;
  if (!labels && !decision?.node.op.startsWith("Arg")) {
    const message = `Output ${quoted(name)} holds no scores, and the graph doesn't show which classes it stands for. Export the model with its scores.`;
    refuse("unsupported", message, name);
  }
  return {
    output: name,
    // What the best class is picked from tells how many there are.
    fetched: labels ? name : decision!.node.inputs[0]!,
    label: { name, labels },
    givesOnlyAnswers: true,
    task: labels?.length === 2 ? "binary" : "multiclass",
    classes: labels && (isClassifier(decision!.node) || !arePlaces(labels)) ? labels : undefined,
    threshold: { value: 0.5, isCertain: true },
  };
}

function sortedPlaces(zipMap: GraphNode): number[] {
  const numbers = zipMap.attributes.get("classlabels_int64s")?.ints ?? [];
  const labels = listNamed(zipMap, "classlabels_") ?? [];
  return [...labels.keys()].sort((a, b) =>
    numbers.length > 0 ? numbers[a]! - numbers[b]! : Buffer.from(labels[a]!).compare(Buffer.from(labels[b]!)),
  );
}

function withScores(scores: ValueInfo, decided: ValueInfo | undefined, wiring: Wiring): JudgedOutput {
  const chain = wiring.chainTo(scores.name);
  const source = chain.at(-1);
  const zipMap = chain.find(({ op }) => op === "ZipMap");
  const isRegressor = source?.op.endsWith("Regressor") === true;
  // A regressor may come with a flag, which is not its answer.
  const label = isRegressor && !LABEL_NAME.test(decided?.name ?? "") ? undefined : decided;
  const stated = {
    output: scores.name,
    fetched: zipMap?.inputs[0] ?? scores.name,
    programOrder: zipMap && sortedPlaces(zipMap),
  };
  const named = chain.map((node) => listNamed(node, "classlabels_")).find(Boolean);
  const count = named?.length ?? widthOf(scores);
  const decision = label && decisionOf(label.name, count, wiring);
  const ranksNoClasses = (scoresPairs(source) && count !== 2) || decision?.node.op === "ArgMin";
  if (label && ranksNoClasses) return { ...answersAlone(label, count, wiring), ...stated, task: "multiclass" };
  if (ranksNoClasses) {
    const message = `Output ${quoted(scores.name)} scores pairs of classes, and not each class. Export the model with its label.`;
    refuse("unsupported", message, scores.name);
  }
  const spelled = decision?.labels;
  const spellsNames = !decision || spelled?.every((each) => named?.includes(each));
  const labels = spellsNames ? named : spelled;
  return {
    ...stated,
    label: label && { name: label.name, labels },
    isReversed: scoresPairs(source),
    endsInProbabilities: /Sigmoid$|Softmax$|Classifier$/.test(source?.op ?? ""),
    task: !isRegressor ? undefined : !label ? "regression" : labels?.length === 2 ? "binary" : undefined,
    classes: labels && !arePlaces(labels) ? labels : named,
    threshold: /^(Sigmoid|HardSigmoid)$/.test(source?.op ?? "") ? { value: 0.5, isCertain: true } : NO_THRESHOLD,
  };
}

/** If `wanted` is a label output, it is judged alone. If it holds scores, a label that is decided from them is the answer. */
export function judgedOutput(wiring: Wiring, wanted: string | undefined): JudgedOutput {
  const { outputs } = wiring.graph;
  const named = outputs.find(({ name }) => name === wanted);
  if (wanted !== undefined && !named) {
    const names = outputs.map(({ name }) => name);
    const message = `The model has no output ${quoted(wanted)}. It has ${listed(names.map(quoted))}.${suggestion(wanted, names)}`;
    refuse("usage", message, option("output"));
  }
  const labels = outputs.filter((output) => isLabel(output, wiring));
  const scored = outputs.filter((output) => mayHoldFloats(output) && !labels.includes(output));
  if (named && scored.includes(named))
    return withScores(
      named,
      theOne(labels.filter((each) => scoresBehind(each, scored, wiring).includes(named))),
      wiring,
    );

  const label = named ?? theOne(labels) ?? (scored.length === 0 ? outputs[0] : undefined);
  const usable = label ? scoresBehind(label, scored, wiring) : scored;
  const namesClasses = ({ name }: ValueInfo): boolean =>
    wiring.chainTo(name).some((node) => listNamed(node, "classlabels_"));
  const scores = usable.find(namesClasses) ?? usable[0];
  if (scores && !named) return withScores(scores, label, wiring);
  return answersAlone(label ?? refuse("unsupported", "The model has no outputs."), widthOf(scores), wiring);
}
