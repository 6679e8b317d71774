import { poolBitsOf } from "../../../checker/files/index.js";
import { layOutDescription } from "../../../checker/kernel/index.js";
import { bytesSource } from "../../../src/base/source.js";
import { describe } from "../../../src/claims/describe/index.js";

/** By name, the main one first. */
export type Files = Record<string, Uint8Array | string>;

const sourcesOf = (files: Files) => Object.entries(files).map(([name, bytes]) => bytesSource(Buffer.from(bytes), name));

export const described = (model: Files, reference: Files = {}) => describe(sourcesOf(model), sourcesOf(reference));

export const bitsOf = async (model: Files, reference: Files = {}) => Number((await described(model, reference)).bits);

export function textOf(files: Files): Uint8Array {
  const named = Object.entries(files).map(
    ([name, bytes], index) => [index === 0 ? "" : name, Buffer.from(bytes)] as const,
  );
  const parts = named
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, bytes]) => [
      Buffer.from(`${name}\0`),
      Buffer.from(BigUint64Array.of(BigInt(bytes.length)).buffer),
      bytes,
    ]);
  return Uint8Array.from(Buffer.concat(parts));
}

export async function checkersBits(plan, model: Files, reference: Files) {
  const listed = (files: Files) =>
    sourcesOf(files).map(({ name, size }) => ({ name, annotations: { size: String(size) } }));
  const layout = layOutDescription({ ...plan, reference: listed(reference), bits: "1000000000" }, listed(model));
  const read = (file, position, into) => into.set(file.read(position, into.length));
  const pooled = await poolBitsOf(layout, { model: sourcesOf(model), reference: sourcesOf(reference), read });
  return 1e9 - Number(layout.poolBits - pooled);
}

export function safetensors(tensors: Record<string, Float32Array | Uint16Array>): Uint8Array {
  let end = 0;
  const entries = Object.entries(tensors).map(([name, { length, byteLength }]) => {
    end += byteLength;
    return [
      name,
      { dtype: byteLength === 4 * length ? "F32" : "BF16", shape: [length], data_offsets: [end - byteLength, end] },
    ];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const data = Object.values(tensors).map(({ buffer }) => Buffer.from(buffer));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...data]);
}
