import type { Importer } from "./importer.js";

/** In the order in which they are tried. ONNX has no magic number, so it comes last. */
export const importers: readonly Importer[] = [];
