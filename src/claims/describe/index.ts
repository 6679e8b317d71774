/** Finds a short description of a model's files (docs/guarantees.md, "Describing the files"). */
import type { Watch } from "../../../checker/base/index.js";
import { poolBitsOf } from "../../../checker/files/index.js";
import type { Description, Subject } from "../../../checker/format/index.js";
import { entriesOf, layOutDescription } from "../../../checker/kernel/index.js";
import type { Source } from "../../base/source.js";

type Plan = Pick<Description, "pools" | "pieces">;

const sizedOf = (files: readonly Source[]): Subject[] =>
  files.map(({ name, size }) => ({ name, digest: { sha256: "" }, annotations: { size: String(size) } }));

const ENOUGH_BITS = 10n ** 30n;

/** By the checker's own code, on the bytes. So it also throws if a copy is false. */
async function bitsOf(
  plan: Plan,
  model: readonly Source[],
  reference: readonly Source[],
  { signal }: Watch,
): Promise<bigint> {
  const layout = layOutDescription(
    { ...plan, reference: sizedOf(reference), bits: String(ENOUGH_BITS) },
    sizedOf(model),
  );
  const read = (file: Source, position: number, into: Uint8Array): void => into.set(file.read(position, into.length));
  return ENOUGH_BITS - layout.poolBits + (await poolBitsOf(layout, { reference, model, read, signal }));
}

/** Each list has its main file first. */
export async function describe(
  model: readonly Source[],
  reference: readonly Source[],
  watch: Watch = {},
): Promise<Omit<Description, "reference">> {
  const entries = entriesOf(model.map(({ name, size }) => ({ name, size: BigInt(size) })));
  const count = entries.reduce((length, { header, size }) => length + BigInt(header.length) + size, 0n);
  const plan: Plan = { pools: [{ width: 1, tally: false }], pieces: [{ pool: 0, count: String(count) }] };
  return { bits: String(await bitsOf(plan, model, reference, watch)), ...plan };
}
