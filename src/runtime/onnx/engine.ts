/** onnxruntime itself: the native build, or the embedded WebAssembly one where that fails. Neither loads until needed. */
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type * as Ort from "onnxruntime-web";
import { phrase } from "../../../checker/base/index.js";
import type { Evidence } from "../../../checker/format/index.js";
import { refuse } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { grouped } from "../../base/wording.js";
import { option } from "../../options/table.js";

const NATIVE = "onnxruntime-node";
const INSTALL = "`npm install --include=optional` where tamecert is installed, with ONNXRUNTIME_NODE_INSTALL=skip set";

/** The embedded runtime has 4 GB of memory, and holds a model twice while it loads. */
const MOST_EMBEDDED_BYTES = 1.9e9;
const MOST_THREADS = 8;

/** The files of a model. `exposed` are values inside its graph that are wanted as outputs too. */
export interface OnnxFiles {
  main: Source;
  /** By the location that the model gives. */
  external: ReadonlyMap<string, Source>;
  exposed: readonly string[];
}

export interface Engine {
  runtime: Evidence["runtime"];
  Tensor: typeof Ort.Tensor;
  load(files: OnnxFiles): Promise<Ort.InferenceSession>;
}

/** Or why it didn't load. Never from the working folder, which in an audit may be the signer's. */
function native(): typeof Ort | string {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    return createRequire(import.meta.url)(NATIVE);
  } catch (error) {
    return (error as Error).message.split("\n")[0]!;
  }
}

async function embedded(): Promise<typeof Ort> {
  const ort = await import("onnxruntime-web");
  ort.env.wasm.numThreads = Math.min(availableParallelism(), MOST_THREADS);
  ort.env.logLevel = "fatal";
  return ort;
}

export function delimited(field: number, content: Uint8Array): Uint8Array {
  const length: number[] = [];
  for (let rest = content.length; length.length === 0 || rest > 0; rest >>>= 7)
    length.push((rest & 127) | (rest > 127 ? 128 : 0));
  return Buffer.concat([Uint8Array.of((field << 3) | 2, ...length), content]);
}

/** Protobuf merges a second `graph` (field 7) into the first, so outputs (12) can be added by name (1) at the file's end. */
function bytesOf({ main, exposed }: OnnxFiles): Uint8Array {
  const bytes = main.read(0, main.size);
  if (exposed.length === 0) return bytes;
  const outputs = exposed.map((name) => delimited(12, delimited(1, Buffer.from(name))));
  return Buffer.concat([bytes, delimited(7, Buffer.concat(outputs))]);
}

function create(ort: typeof Ort, files: OnnxFiles, isNative: boolean): Promise<Ort.InferenceSession> {
  const { main, external, exposed } = files;
  const options: Ort.InferenceSession.SessionOptions = { logSeverityLevel: 4 };
  // Loaded by its path, a model would get the external data on the disk, and not a changed copy of it.
  const isOnDisk = [main, ...external.values()].every(({ path }) => path !== undefined);
  if (isNative && isOnDisk && exposed.length === 0) return ort.InferenceSession.create(main.path!, options);
  const size = [main, ...new Set(external.values())].reduce((total, file) => total + file.size, 0);
  if (!isNative && size > MOST_EMBEDDED_BYTES) {
    refuse(
      "unsupported",
      `The model has ${grouped(size)} bytes, too many for the embedded runtime. Run ${INSTALL}.`,
      main.name,
    );
  }
  const externalData = [...external].map(([path, file]) => ({ path, data: file.read(0, file.size) }));
  return ort.InferenceSession.create(bytesOf(files), { ...options, ...(external.size > 0 && { externalData }) });
}

export async function openEngine(wanted: string | undefined): Promise<Engine> {
  if (wanted !== undefined && wanted !== "embedded" && wanted !== "native") {
    refuse("usage", phrase`${option("runtime")} takes embedded or native, not "${wanted}".`, option("runtime"));
  }
  const loaded = wanted === "embedded" ? undefined : native();
  if (typeof loaded === "string" && wanted === "native")
    refuse(
      "usage",
      `The native runtime is not installed, or doesn't load: ${loaded}. Run ${INSTALL}.`,
      option("runtime"),
    );
  const found = typeof loaded === "string" ? undefined : loaded;
  const ort = found ?? (await embedded());
  return {
    runtime: { name: found ? NATIVE : "onnxruntime-web", version: ort.env.versions.common },
    Tensor: ort.Tensor,
    load: (files) =>
      create(ort, files, found !== undefined).catch((error: unknown) => {
        const wayOut = found ? "" : ` The native runtime has more operators: run ${INSTALL}.`;
        return refuse("unsupported", `onnxruntime can't load the model: ${causeOf(error)}.${wayOut}`, files.main.name);
      }),
  };
}

export const causeOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error))
    .replace(/^.*ERROR_MESSAGE: /s, "")
    .replace(/\s+/g, " ")
    .replace(/[. ]+$/, "")
    .slice(0, 400);
