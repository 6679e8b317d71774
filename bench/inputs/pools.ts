/** A model whose description has as many distinct and rare values as the limits allow, and its certificate. */
import { limits } from "../../checker/kernel/index.js";
import { description, routes, trainAlone } from "../../scripts/vectors/evidence.js";
import { subjectOf } from "../../scripts/vectors/sample.js";
import { list, withEvidence } from "./excesses.js";

const POOLS = limits.rareElements / limits.poolValues;
const HEADER_BYTES = "9";

/** An odd multiplier keeps the values distinct, and spreads them over all 64 bits. */
export function pooledModel(): Uint8Array {
  const values = new BigUint64Array(limits.rareElements).map((_, index) => BigInt(index) * 0x9e3779b97f4a7c15n);
  return new Uint8Array(values.buffer);
}

export function pooledCertificate(): string {
  const pools = [...list(POOLS, () => ({ width: 8, tally: true })), { width: 1, tally: false }];
  const pieces = [
    { pool: POOLS, count: HEADER_BYTES },
    ...list(POOLS, (pool) => ({ pool, count: String(limits.poolValues) })),
  ];
  const described = description({ reference: [], bits: "999999999", pools, pieces });
  return withEvidence(trainAlone, routes({ described: "1" }), described, (_, statement) =>
    Object.assign(statement, { subject: [subjectOf("model.bin", pooledModel())] }),
  );
}
