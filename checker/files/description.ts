/** Checks a description on the bytes. It knows nothing of any model's format. */
import { locate, refuse } from "../base/rejection.js";
import { demandNotAborted } from "../base/watch.js";
import type { Layout } from "../kernel/description/pieces.js";
import { PoolContents } from "../kernel/description/pools.js";
import { limit } from "../kernel/limits.js";
import { CHUNK, equalPrefix, type Read, SourceText } from "./source-text.js";

/** Each list is in the certificate's order, and has been matched with its digests. */
export interface Described<File> {
  reference: readonly File[];
  model: readonly File[];
  read: Read<File>;
  /** The platform's own comparison, if it has a quicker one. */
  areEqual?: (a: Uint8Array, b: Uint8Array) => boolean;
  signal?: AbortSignal;
}

/** Demands that every copy is equal, and gives the bits that the pools cost. */
export async function poolBitsOf<File>(
  layout: Layout,
  { reference, model, read, areEqual, signal }: Described<File>,
): Promise<bigint> {
  const files = [
    ...layout.reference.map((entry) => [entry, reference[entry.index]!] as const),
    ...layout.model.map((entry) => [entry, model[entry.index]!] as const),
  ];
  const source = new SourceText(files, read);
  const [readText, readCopied] = [source.reader(), source.reader()];
  const pools = layout.pools.map((pool) => new PoolContents(pool));
  let rare = 0;

  for (const [index, span] of layout.spans.entries()) {
    for (let done = 0; done < span.length; done += CHUNK) {
      demandNotAborted(signal);
      const length = Math.min(CHUNK, span.length - done);
      if ("from" in span) {
        const [text, copied] = [await readText(span.at + done, length), await readCopied(span.from + done, length)];
        const equal = areEqual?.(text, copied) ? length : equalPrefix(text, copied);
        if (equal < length) refuse(`piece ${index} is no copy: it differs from its source after ${done + equal} bytes`);
        continue;
      }
      const pool = pools[span.pool]!;
      rare -= pool.rare;
      if (pool.isSaturated) pool.skip(length);
      else pool.add(await readText(span.at + done, length));
      rare += pool.rare;
      limit("rareElements", rare);
    }
  }
  return pools.reduce((bits, pool) => bits + pool.bits(), 0n);
}

export async function checkDescription<File>(layout: Layout, files: Described<File>): Promise<void> {
  try {
    const excess = (await poolBitsOf(layout, files)) - layout.poolBits;
    if (excess > 0n) refuse(`it states ${layout.statedBits} bits, and costs ${layout.statedBits + excess}`);
  } catch (error) {
    throw locate(error, "evidence.train.description", "the description");
  }
}
