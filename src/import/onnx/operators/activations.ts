import { clip, divide, greater, less, not } from "../../../layers/arithmetic.js";
import { gatherElements, oneHot } from "../../../layers/indexing.js";
import { perChannel } from "../../../layers/normalisation.js";
import { moveAxis, squeeze } from "../../../layers/shaping.js";
import { axisOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { settingOf } from "../roles/role.js";
import type { Lowering, OperatorTable } from "../table.js";
import type { Masked, Term } from "../term.js";
import { belowAll, elementwise, filled, maskedTerm, unary } from "./elementwise.js";

const gate = (name: string): Lowering => unary((u) => u.gate(name));

/** Applies a function of the last axis. Before opset 13, all axes from `axis` on are taken as one. */
function onScores(f: (scores: Masked) => Masked & Pick<Term, "nan">): Lowering {
  return elementwise((node) => {
    const { tensor, live } = node.masked(0);
    const { shape } = tensor;
    const isMerged = node.isBefore(13);
    const axis = axisOf(shape, node.int("axis", isMerged ? Math.min(1, shape.length - 1) : -1));
    const inward = (u: Tensor): Tensor => (isMerged ? u.reshape([...shape.slice(0, axis), -1]) : moveAxis(u, axis, -1));
    const scores = { tensor: inward(tensor), live: live && inward(live.broadcast(shape)) };
    const outward = (u: Tensor): Tensor => {
      const whole = u.broadcast(scores.tensor.shape);
      return isMerged ? whole.reshape(shape) : moveAxis(whole, -1, axis);
    };
    const { nan, ...result } = f(scores);
    const term = maskedTerm(node, { tensor: outward(result.tensor), live: result.live && outward(result.live) });
    return { ...term, nan: nan && (() => outward(nan())) };
  });
}

function softmax({ tensor, live }: Masked): Masked & Pick<Term, "nan"> {
  if (!live) return { tensor: tensor.gate("softmax") };
  return { tensor: tensor.gate("masked-softmax", live), nan: () => not(live.reduceMax(-1)) };
}

/** Scores are taken relative to the first live one, so the sum is at least 1 on any row that is not empty. */
function logSoftmax({ tensor, live }: Masked): Masked {
  if (!live) return { tensor: tensor.gate("log-softmax") };
  const relative = tensor.sub(gatherElements(tensor, live.argmax(-1), -1));
  return { tensor: relative.sub(live.select(relative.exp(), 0).sum(-1).max(1).log()), live };
}

function dropout(node: Call): Term[] {
  node.ignore("seed", "ratio");
  const isTraining = node.isBefore(7) ? !node.flag("is_test") : node.has(2) && node.number(2) !== 0;
  const ratio = (): number =>
    node.has(1) ? node.number(1, settingOf("dropout-rate", "a dropout rate")) : node.peekFloat("ratio", 0.5);
  if (isTraining && ratio() !== 0) node.unsupported("it drops at random. Export the model in evaluation mode");
  const kept = node.wants(1)
    ? [node.typed(filled(node, 1, node.shape(0)), node.isBefore(10) ? node.type(0) : "bool")]
    : [];
  return [node.input(0), ...kept];
}

export const activations: OperatorTable = {
  Relu: gate("relu"),
  Sigmoid: elementwise((node) => {
    const { tensor, live } = node.masked(0);
    return live ? live.select(tensor.gate("sigmoid"), 0) : tensor.gate("sigmoid");
  }),
  Tanh: gate("tanh"),
  Softplus: gate("softplus"),
  Softsign: gate("softsign"),
  Mish: gate("mish"),
  LeakyRelu: unary((u, node) => u.gate("leaky-relu", node.coefficient("alpha", Math.fround(0.01)))),
  PRelu: unary((u, node) => u.gate("leaky-relu", node.isBefore(7) ? perChannel(node.weight(1), u) : node.weight(1))),
  Elu: unary((u, node) => u.gate("elu", node.coefficient("alpha", 1))),
  Selu: unary((u, node) => {
    const [alpha, gamma] = node.isBefore(6) ? [1.6732, 1.0507] : [1.6732631921768188, 1.0507010221481323];
    return u.gate("elu", node.coefficient("alpha", alpha)).mul(node.coefficient("gamma", gamma));
  }),
  Celu: unary((u, node) => {
    const alpha = node.coefficient("alpha", 1);
    return u.max(0).add(divide(u.min(0), alpha).exp().sub(1).mul(alpha));
  }),
  ThresholdedRelu: unary((u, node) => greater(u, node.coefficient("alpha", 1)).select(u, 0)),
  Shrink: unary((u, node) => {
    const [bias, edge] = [node.coefficient("bias", 0), node.coefficient("lambd", 0.5)];
    return less(u, typeof edge === "number" ? -edge : edge.neg()).select(
      u.add(bias),
      greater(u, edge).select(u.sub(bias), 0),
    );
  }),
  HardSigmoid: unary((u, node) =>
    clip(u.mul(node.coefficient("alpha", Math.fround(0.2))).add(node.coefficient("beta", 0.5)), 0, 1),
  ),
  HardSwish: unary((u) => u.mul(clip(divide(u, 6).add(0.5), 0, 1))),
  Gelu: unary((u, node) =>
    u.gate(node.choice("approximate", ["none", "tanh"], "none") === "tanh" ? "gelu-tanh" : "gelu"),
  ),
  Swish: unary((u, node) => u.gate("swish", node.coefficient("alpha", 1))),
  Softmax: onScores(softmax),
  LogSoftmax: onScores(logSoftmax),
  Hardmax: onScores((scores) => ({
    tensor: oneHot(squeeze(belowAll(scores, -1).argmax(-1), -1), scores.tensor.dim(-1)),
  })),
  Dropout: dropout,
};
