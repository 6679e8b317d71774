/** Finds a short description of a model's files (docs/reference/guarantees.md, "Describing the files"). */
import { setImmediate } from "node:timers/promises";
import type { Watch } from "../../../checker/base/index.js";
import { poolBitsOf } from "../../../checker/files/index.js";
import type { Description, Subject } from "../../../checker/format/index.js";
import { layOutDescription } from "../../../checker/kernel/index.js";
import { stopIfAborted } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { CopyFinder } from "./copies.js";
import { type Plan, planOf, shorter } from "./plan.js";
import { regionsOf } from "./regions.js";
import { Text } from "./text.js";

const sizedOf = (files: readonly Source[]): Subject[] =>
  files.map(({ name, size }) => ({ name, digest: { sha256: "" }, annotations: { size: String(size) } }));

const ENOUGH_BITS = 10n ** 30n;

/** By the checker's own code, on the bytes. So it also throws if a copy is false. */
async function bitsOf(
  plan: Pick<Description, "pools" | "pieces">,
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

/** A small model is searched several times, each more sparing of copies, since what a copy saves is only estimated. */
const THRIFTS = [1, 0.7, 1.5, 3];
const SMALL = { pooledBits: 2 ** 19, sourceBytes: 2 ** 28 };
const PAUSE_BYTES = 2 ** 24;

/** Each list has its main file first. */
export async function describe(
  model: readonly Source[],
  reference: readonly Source[],
  watch: Watch = {},
): Promise<Omit<Description, "reference">> {
  const text = new Text(model, reference);
  const [known, regions] = [regionsOf(text.reference), regionsOf(text.model)];
  let best: Plan | undefined;
  for (const thrift of THRIFTS) {
    const finder = new CopyFinder(text, known, regions, thrift);
    let paused = text.start;
    for (const region of regions) {
      finder.search(region);
      if (region.at - paused < PAUSE_BYTES) continue;
      paused = region.at;
      watch.onProgress?.({ done: paused - text.start, total: text.end - text.start, activity: "describing the files" });
      await setImmediate();
      stopIfAborted(watch.signal);
    }
    best = shorter(best, planOf(text, regions, finder.copies));
    if (best.estimate > SMALL.pooledBits || text.end > SMALL.sourceBytes) break;
  }
  const plan = { pools: best!.pools, pieces: best!.pieces };
  const bits = await bitsOf(plan, model, reference, watch);
  watch.onProgress?.({ done: 1, total: 1, activity: "" });
  return { bits: String(bits), ...plan };
}
