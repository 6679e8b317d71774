import { divide, equal, less, log, sqrt } from "../../../layers/arithmetic.js";
import { isPositive } from "../../../program/facts/range.js";
import type { Tensor } from "../../../program/tensor.js";
import type { OperatorTable } from "../table.js";
import { elementwise, unary } from "./elementwise.js";

const oneMinus = (u: Tensor): Tensor => u.neg().add(1);

const asin = (u: Tensor): Tensor =>
  divide(u, sqrt(oneMinus(u.pow(2))).add(1))
    .gate("atan")
    .mul(2);

export const transcendental: OperatorTable = {
  Exp: elementwise((node) => {
    const { tensor, live } = node.masked(0);
    return live ? live.select(tensor.exp(), 0) : tensor.exp();
  }),
  Expm1: unary((u) => u.exp().sub(1)),
  Log: elementwise((node) => {
    const u = node.positive(node.tensor(0));
    const flaws = isPositive(u.range)
      ? {}
      : { nan: (): Tensor => less(u, 0), minusInfinite: (): Tensor => equal(u, 0) };
    return { ...node.typed(log(u), node.type(0)), ...flaws };
  }),
  Log1p: unary((u, node) => log(node.positive(u.add(1)))),
  Erf: unary((u) => u.gate("erf")),
  Sin: unary((u, node) => node.bounded(u).sin()),
  Cos: unary((u, node) => node.bounded(u).cos()),
  Tan: unary((u, node) => {
    const angle = node.bounded(u);
    return divide(angle.sin(), angle.cos());
  }),
  Atan: unary((u) => u.gate("atan")),
  Asin: unary(asin),
  Acos: unary((u) => u.builder.lift(1).gate("atan").mul(2).sub(asin(u))),
  Sinh: unary((u) => u.exp().sub(u.neg().exp()).mul(0.5)),
  Cosh: unary((u) => u.exp().add(u.neg().exp()).mul(0.5)),
  Asinh: unary((u) => log(u.abs().add(sqrt(u.pow(2).add(1)))).mul(u.gate("sign"))),
  Acosh: unary((u) => log(u.add(sqrt(u.pow(2).sub(1))))),
  Atanh: unary((u) =>
    log(u.add(1))
      .sub(log(oneMinus(u)))
      .mul(0.5),
  ),
};
