/**
 * The operators that keep the rows of a batch apart, each as a rule that gives its result's shape.
 *
 * A value with a `BATCH` axis is, along that axis, what each row gives alone, one row after another. A value without
 * one is the same for any rows of this shape, and for any number of them. A rule that can't keep that true gives no
 * shape, or one that has lost its `BATCH` or has two.
 */
import type { GraphNode } from "../../import/onnx/proto/model.js";
import { intOf, listNamed } from "./wiring.js";

/** A positive multiple of the number of rows. */
export const BATCH = "batch";
/** Undefined is a length that isn't known, but doesn't depend on the rows. */
export type Length = number | typeof BATCH | undefined;
export type Axes = readonly Length[];

export interface Value {
  /** Absent if even the rank is unknown. Such a value holds no rows. */
  shape?: Axes;
  /** Its entries, if it is a short list of integers, as a shape is. */
  list?: Axes;
}

export interface Call {
  node: GraphNode;
  /** The first input's shape. */
  shape: Axes;
  inputs: readonly (Value | undefined)[];
  opset: number;
}

export interface Rule {
  /** The inputs that may hold rows: the first, unless this says otherwise. */
  rowsIn?: "any" | readonly number[];
  /** The input that is a shape, and so may tell how many rows there are. */
  shapeIn?: number;
  /** Of every output, unless `labelFirst` is set: then the first is one label a row. */
  shapeOf(call: Call): Axes | undefined;
  labelFirst?: true;
}

export const holdsRows = (value: Value | undefined): boolean => value?.shape?.includes(BATCH) === true;
const unknown = (count: number): Length[] => new Array<Length>(Math.max(count, 0)).fill(undefined);
const placeOf = (axis: number, rank: number): number => (axis < 0 ? axis + rank : axis);

function numbersIn({ node, inputs }: Call, attribute: string, input: number): readonly number[] | undefined {
  const list = node.attributes.get(attribute)?.ints ?? inputs[input]?.list;
  return list?.length && list.every((entry) => typeof entry === "number") ? (list as number[]) : undefined;
}

const axesIn = (call: Call, input: number, rank = call.shape.length): number[] | undefined =>
  numbersIn(call, "axes", input)?.map((axis) => placeOf(axis, rank));
const axisOf = ({ node, shape }: Call, usual: number): number => placeOf(intOf(node, "axis", usual), shape.length);

/** A stored value that is longer than 1 along the batch would give each row something else. */
function broadcast(shapes: readonly (Axes | undefined)[]): Axes | undefined {
  if (shapes.includes(undefined)) return undefined;
  const rank = shapes.reduce((most, shape) => Math.max(most, shape!.length), 0);
  const result: Length[] = [];
  for (let axis = -rank; axis < 0; axis++) {
    const lengths = shapes.flatMap((shape) =>
      shape!.length < -axis || shape!.at(axis) === 1 ? [] : [shape!.at(axis)],
    );
    if (lengths.includes(BATCH) && lengths.some((length) => length !== BATCH)) return undefined;
    result.push(lengths.length === 0 ? 1 : lengths.find((length) => length !== undefined));
  }
  return result;
}

const shapesOf = ({ inputs }: Call): (Axes | undefined)[] => inputs.flatMap((input) => (input ? [input.shape] : []));

/** For operators that work on each row of the first axis, and give `rest` for it. */
const byRow = (rest: (call: Call) => Axes, leastRank = 2): Rule => ({
  shapeOf: (call) =>
    call.shape.length >= leastRank && !call.shape.includes(BATCH, 1) ? [call.shape[0], ...rest(call)] : undefined,
});

/** For operators that combine values from some axis on. */
const fromAxis = (axis: (call: Call) => number): Rule => ({
  shapeOf: (call) => (call.shape.includes(BATCH, axis(call)) ? undefined : call.shape),
});

function reduced({ node, shape }: Call, axes: readonly number[] | undefined): Axes | undefined {
  const kept = intOf(node, "keepdims", 1) === 1 ? [1] : [];
  return axes && shape.flatMap((length, axis) => (axes.includes(axis) ? kept : [length]));
}

const resized = (shape: Axes, axes: readonly number[] | undefined): Axes | undefined =>
  axes && shape.map((length, axis) => (axes.includes(axis) ? undefined : length));

const leads = (shape: Axes): boolean => shape.slice(0, shape.indexOf(BATCH)).every((length) => length === 1);

function reshape({ node, shape, inputs }: Call): Axes | undefined {
  const list = inputs[1]?.list;
  if (!list || !shape.includes(BATCH))
    return list?.map((length) => (length === 0 || length === -1 ? undefined : length));
  const copies = intOf(node, "allowzero", 0) === 0;
  const given = list.map((length, axis) => (length === 0 && copies ? shape[axis] : length));
  const result = given.map((length) => (length !== -1 ? length : given.includes(BATCH) ? undefined : BATCH));
  const keepsStart = copies && shape.slice(0, shape.indexOf(BATCH) + 1).every((_, axis) => list[axis] === 0);
  return keepsStart || (leads(shape) && leads(result)) ? result : undefined;
}

function matMul({ shape, inputs }: Call): Axes | undefined {
  const right = inputs[1]?.shape;
  if (!right || shape.length < 2 || shape.at(-1) === BATCH || right.slice(-2).includes(BATCH)) return undefined;
  if (right.length === 1) return shape.slice(0, -1);
  const outer = broadcast([shape.slice(0, -2), right.slice(0, -2)]);
  return outer && [...outer, shape.at(-2), right.at(-1)];
}

function concat(call: Call): Axes | undefined {
  const axis = axisOf(call, 0);
  const batchAt = call.shape.indexOf(BATCH);
  const agree = shapesOf(call).every((shape) => shape?.indexOf(BATCH) === batchAt);
  return agree ? resized(call.shape, [axis]) : undefined;
}

function gather({ shape, inputs }: Call, axis: number): Axes | undefined {
  const picks = inputs[1]?.shape;
  return picks && shape[axis] !== BATCH ? shape.toSpliced(axis, 1, ...picks) : undefined;
}

function unsqueeze(call: Call): Axes | undefined {
  const axes = axesIn(call, 1, call.shape.length + (numbersIn(call, "axes", 1)?.length ?? 0));
  return axes?.toSorted((a, b) => a - b).reduce<Axes>((shape, axis) => shape.toSpliced(axis, 0, 1), call.shape);
}

function pad(call: Call): Axes | undefined {
  const pads = call.inputs[3] ? undefined : numbersIn(call, "pads", 1);
  const rank = call.shape.length;
  return pads && call.shape.map((length, axis) => (pads[axis] === 0 && pads[axis + rank] === 0 ? length : undefined));
}

/** The sequence is the first axis and the batch the second. The last states have one axis fewer than all states. */
const recurrent: Rule = {
  rowsIn: [0, 5, 6],
  shapeOf: ({ node, shape, inputs }) => {
    const states = inputs.slice(5, 7).every((state) => !state || state.shape?.[1] === BATCH);
    const isUsual = intOf(node, "layout", 0) === 0 && !inputs[4] && shape[1] === BATCH && states;
    return isUsual ? [undefined, BATCH, undefined] : undefined;
  },
};

const scoresByRow = byRow(() => [undefined]);

const RULES: readonly (readonly [names: string, rule: Rule])[] = [
  [
    `Identity Cast Dropout Neg Not Abs Sign Sqrt Exp Log Erf Sin Cos Tan Atan Sinh Cosh Tanh Reciprocal Floor Ceil Round
     Clip IsNaN IsInf Relu LeakyRelu ThresholdedRelu Elu Selu Celu Gelu Sigmoid HardSigmoid HardSwish Swish Mish Softplus
     Softsign Shrink ml:Binarizer ml:LabelEncoder ml:CategoryMapper ms:Gelu ms:QuickGelu`,
    { shapeOf: ({ shape }) => shape },
  ],
  [
    "Add Sub Mul Div Pow Mod Sum Mean Max Min Where And Or Xor Equal Less LessOrEqual Greater GreaterOrEqual PRelu",
    { rowsIn: "any", shapeOf: (call) => broadcast(shapesOf(call)) },
  ],
  [
    "QuantizeLinear DequantizeLinear",
    {
      shapeOf: (call) =>
        call.inputs[1]?.shape?.every((length) => length === 1) || call.shape[axisOf(call, 1)] !== BATCH
          ? call.shape
          : undefined,
    },
  ],
  [
    "ml:Scaler ml:Imputer ml:Normalizer ml:ZipMap InstanceNormalization GroupNormalization LRN",
    byRow(({ shape }) => shape.slice(1)),
  ],
  [
    "BatchNormalization",
    fromAxis(({ node }) => (intOf(node, "training_mode", 0) === 0 && node.outputs.length === 1 ? 1 : 0)),
  ],
  ["Softmax LogSoftmax Hardmax", fromAxis((call) => axisOf(call, call.opset < 13 ? 1 : -1))],
  [
    "LayerNormalization RMSNormalization SimplifiedLayerNormalization LpNormalization",
    fromAxis((call) => axisOf(call, -1)),
  ],
  ["CumSum", fromAxis((call) => placeOf(numbersIn(call, "axis", 1)?.[0] ?? 0, call.shape.length))],
  [
    "ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd ReduceL1 ReduceL2 ReduceSumSquare ReduceLogSum ReduceLogSumExp",
    { shapeOf: (call) => reduced(call, axesIn(call, 1)) },
  ],
  ["ArgMax ArgMin", { shapeOf: (call) => reduced(call, [axisOf(call, 0)]) }],
  ["TopK", { shapeOf: (call) => resized(call.shape, [axisOf(call, -1)]) }],
  ["Split", { shapeOf: (call) => resized(call.shape, [axisOf(call, 0)]) }],
  ["Slice", { shapeOf: (call) => resized(call.shape, axesIn(call, 3)) }],
  ["Pad", { shapeOf: pad }],
  [
    "Conv ConvTranspose ConvInteger QLinearConv AveragePool LpPool GlobalAveragePool GlobalMaxPool DepthToSpace SpaceToDepth",
    byRow(({ shape }) => unknown(shape.length - 1), 3),
  ],
  // Its second output counts places through the whole batch.
  ["MaxPool", { shapeOf: (call) => (call.node.outputs[1] ? undefined : ruleOf("Conv")!.shapeOf(call)) }],
  ["MatMul", { rowsIn: "any", shapeOf: matMul }],
  [
    "Gemm",
    {
      rowsIn: [0, 2],
      shapeOf: ({ node, shape, inputs }) =>
        intOf(node, "transA", 0) === 0 && shape[1] !== BATCH
          ? broadcast([[shape[0], undefined], inputs[2] ? inputs[2].shape : []])
          : undefined,
    },
  ],
  ["LSTM GRU RNN", recurrent],
  ["Reshape", { shapeIn: 1, shapeOf: reshape }],
  [
    "Flatten",
    {
      shapeOf: (call) => (call.shape[0] === BATCH && axisOf(call, 1) > 0 ? [BATCH, undefined] : unknown(2)),
    },
  ],
  ["Unsqueeze", { shapeOf: unsqueeze }],
  [
    "Squeeze",
    { shapeOf: (call) => axesIn(call, 1) && call.shape.filter((_, axis) => !axesIn(call, 1)!.includes(axis)) },
  ],
  [
    "Transpose",
    {
      shapeOf: ({ node, shape }) => node.attributes.get("perm")?.ints.map((axis) => shape[axis]) ?? shape.toReversed(),
    },
  ],
  ["Concat", { rowsIn: "any", shapeOf: concat }],
  ["Gather", { rowsIn: "any", shapeOf: (call) => gather(call, axisOf(call, 0)) }],
  ["Expand", { shapeIn: 1, shapeOf: ({ shape, inputs }) => broadcast([shape, inputs[1]?.list]) }],
  ["ConstantOfShape", { shapeIn: 0, shapeOf: ({ inputs }) => inputs[0]?.list }],
  ["Range", { rowsIn: [], shapeOf: () => unknown(1) }],
  [
    "ml:ArrayFeatureExtractor",
    {
      rowsIn: "any",
      // It flattens the places that it is given, and makes a matrix of a vector.
      shapeOf: ({ shape, inputs: [, picks] }) =>
        shape.at(-1) === BATCH || (holdsRows(picks) && !leads(picks!.shape!))
          ? undefined
          : [...(shape.length === 1 ? [1] : shape.slice(0, -1)), holdsRows(picks) ? BATCH : undefined],
    },
  ],
  ["ml:OneHotEncoder", { shapeOf: ({ node, shape }) => [...shape, listNamed(node, "cats_")?.length] }],
  [
    "ml:FeatureVectorizer",
    {
      rowsIn: "any",
      shapeOf: (call) =>
        shapesOf(call).every((shape) => shape?.[0] === BATCH && shape.length > 1) ? [BATCH, undefined] : undefined,
    },
  ],
  ["ml:LinearRegressor ml:SVMRegressor ml:TreeEnsembleRegressor ml:TreeEnsemble", scoresByRow],
  ["ml:LinearClassifier ml:SVMClassifier ml:TreeEnsembleClassifier", { ...scoresByRow, labelFirst: true }],
];

const BY_NAME = new Map(RULES.flatMap(([names, rule]) => names.split(/\s+/).map((name) => [name, rule] as const)));

export const ruleOf = (name: string): Rule | undefined => BY_NAME.get(name);
