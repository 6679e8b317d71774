/** The parts of hyparquet that are used here, loaded when the first Parquet file is met. */
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import type { Compressors } from "hyparquet";

/** Node's own are faster than the library's, and stop at the stated length. */
const NATIVE: Compressors = {
  GZIP: (bytes, length) => new Uint8Array(gunzipSync(bytes, { maxOutputLength: length })),
  BROTLI: (bytes, length) => new Uint8Array(brotliDecompressSync(bytes, { maxOutputLength: length })),
};

export async function loadLibrary() {
  const [metadata, schema, column, convert, assemble, { compressors }] = await Promise.all([
    import("hyparquet/src/metadata.js"),
    import("hyparquet/src/schema.js"),
    import("hyparquet/src/column.js"),
    import("hyparquet/src/convert.js"),
    import("hyparquet/src/assemble.js"),
    import("hyparquet-compressors"),
  ]);
  // The library's LZ4 fails on a page of no bytes, such as the dictionary of a column of nulls.
  const orEmpty = Object.entries({ ...compressors, ...NATIVE }).map(([codec, unpack]) => [
    codec,
    (bytes: Uint8Array, length: number) => (length === 0 ? new Uint8Array() : unpack(bytes, length)),
  ]);
  return {
    ...metadata,
    ...schema,
    ...column,
    ...convert,
    ...assemble,
    compressors: Object.fromEntries(orEmpty) as Compressors,
  };
}

export type Library = Awaited<ReturnType<typeof loadLibrary>>;
