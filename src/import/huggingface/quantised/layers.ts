/** Gives the weights of a checkpoint's quantised layers, as steps that unpack their codes and scales. */
import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import { transposed } from "../../../layers/shaping.js";
import type { Draft } from "../../../model/draft.js";
import type { MatrixLayout } from "../../../networks/weights.js";
import { isReal } from "../../../program/element-type.js";
import { type Shape, sameShape, showShape, sizeOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import { allocate, dataOf } from "../../../program/value.js";
import { byteLengthOf, storedData } from "../../../weights/encodings.js";
import type { Field, Packed } from "../../../weights/packed.js";
import type { FileTensor } from "../../../weights/safetensors.js";
import type { Checkpoint } from "../weights/checkpoint.js";
import type { Form, Layer, Scheme, Unpacking } from "./scheme.js";

const OUTPUT_LAYERS = ["lm_head", "proj_out", "score", "qa_outputs"];

function faultOf({ encoding, shape, count }: FileTensor, form: Form): string | undefined {
  const isTyped =
    form.type === "real"
      ? isReal(encoding.type) && encoding.bits >= 16
      : (form.type ?? encoding.type) === encoding.type;
  if (!isTyped) return `holds ${encoding.type} values, where ${form.type} ones belong.`;
  if (form.shape && !sameShape(shape, form.shape))
    return `has the shape ${showShape(shape)}, and the config calls for ${showShape(form.shape)}.`;
  const bytes = byteLengthOf(encoding, count);
  return (form.bytes ?? bytes) === bytes ? undefined : `has ${bytes} bytes, and the config calls for ${form.bytes}.`;
}

const stackedName = (name: string): string => name.replace(/\.experts\.\d+\./, ".experts.");

class StoredLayer implements Layer {
  readonly count: number;

  constructor(
    private readonly draft: Draft,
    private readonly checkpoint: Checkpoint,
    private readonly modules: readonly string[],
    readonly outputs: number,
    readonly inputs: number,
  ) {
    this.count = modules.length;
  }

  find(end: string): FileTensor | undefined {
    return this.checkpoint.find(`${this.modules[0]}.${end}`);
  }

  take(end: string, form: Form): FileTensor[] {
    return this.modules.map((module) => {
      const name = `${module}.${end}`;
      const tensor =
        this.checkpoint.claim(name) ??
        refuse("unsupported", `Tensor ${quoted(name)} is missing from a quantised layer.`, name);
      const fault =
        faultOf(tensor, form) ??
        (tensor.encoding === this.find(end)!.encoding ? undefined : "has another type than the other experts'.");
      return fault ? this.refuse(tensor, fault) : tensor;
    });
  }

  field(end: string, form: Form, unpacking?: Unpacking): Field {
    const tensors = this.take(end, form);
    const { type, shape } = unpacking ?? { type: tensors[0]!.encoding.type, shape: tensors[0]!.shape };
    const unpacked = (): Float64Array => {
      const all = allocate([this.count, ...shape]);
      for (const [index, tensor] of tensors.entries()) all.set(unpacking!.values(tensor), index * sizeOf(shape));
      return all;
    };
    const data = unpacking ? { ...dataOf(unpacked), digest: storedData(...tensors).digest } : storedData(...tensors);
    const [name, weight] = [
      stackedName(tensors[0]!.name),
      stackedName(`${tensors[0]!.name.slice(0, -end.length)}weight`),
    ];
    const stacked = this.count > 1 && { shape: [this.count, ...shape], parts: tensors.map((tensor) => tensor.name) };
    return { name, aliases: name === weight ? [] : [weight], type, shape, data, ...stacked };
  }

  fix(tensors: readonly FileTensor[], why: string): void {
    for (const { name, shape, encoding } of tensors)
      this.draft.ledger.list({ name, shape, type: encoding.type }, "fixed", why);
  }

  refuse({ name }: FileTensor, fault: string): never {
    return refuse("unsupported", `Tensor ${quoted(name)} ${fault}`, name);
  }
}

export class QuantisedLayers {
  private readonly packed = new Map<string, Packed>();

  /** `loadedName` gives a module's name as the scheme's settings spell it. */
  constructor(
    private readonly draft: Draft,
    private readonly checkpoint: Checkpoint,
    private readonly scheme: Scheme,
    private readonly loadedName: (name: string) => string,
  ) {}

  /** One linear layer's weight, or several experts' along a first axis. Undefined if it is not stored quantised. */
  weight(
    names: readonly string[],
    shape: Shape,
    layout: MatrixLayout,
    enter: (field: Field) => Tensor,
  ): Tensor | undefined {
    const modules = names.map((name) => name.replace(/\.weight$/, ""));
    const own = layout === "inputs-first" ? shape.toReversed() : shape;
    const layer = new StoredLayer(this.draft, this.checkpoint, modules, own.at(-2)!, own.at(-1)!);
    if (!this.scheme.isPacked(layer)) return undefined;
    if (!this.packed.has(names[0]!)) {
      for (const module of modules) this.admit(module);
      this.packed.set(names[0]!, this.scheme.pack(layer));
    }
    const weight = this.packed.get(names[0]!)!(enter).reshape(own);
    return layout === "inputs-first" ? transposed(weight) : weight;
  }

  private admit(module: string): void {
    const name = this.loadedName(module);
    const skipped = (this.scheme.skipped ?? OUTPUT_LAYERS).find(
      (each) => name.endsWith(each) || name.startsWith(`${each}.`),
    );
    if (skipped !== undefined) {
      const message = `${quoted(name)} is stored quantised, and the settings make a loader leave ${quoted(skipped)} unquantised, so it would not load those weights.`;
      refuse("unsupported", message, name);
    }
    // AutoGPTQ stores a bias of zeros for a layer that has none.
    if (!this.checkpoint.holdsNonZero(`${module}.bias`))
      this.checkpoint.setAside(`${module}.bias`, "it is all zeros, and its layer has no bias");
    this.draft.notes.add(
      `The weights are quantised by ${this.scheme.name}. Their codes and scales are the parameters, and the program unpacks them in exact arithmetic.`,
    );
  }
}
