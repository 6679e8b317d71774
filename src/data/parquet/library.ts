/** The parts of hyparquet that are used here, loaded when the first Parquet file is met. */
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import type { Compressors } from "hyparquet";

/** Node's own are faster than the library's, and stop at the stated length. */
const NATIVE: Compressors = {
  GZIP: (bytes, length) => new Uint8Array(gunzipSync(bytes, { maxOutputLength: length || 1 })),
  BROTLI: (bytes, length) => new Uint8Array(brotliDecompressSync(bytes, { maxOutputLength: length || 1 })),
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
  return { ...metadata, ...schema, ...column, ...convert, ...assemble, compressors: { ...compressors, ...NATIVE } };
}

export type Library = Awaited<ReturnType<typeof loadLibrary>>;
