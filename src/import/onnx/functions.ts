/** Local functions that a runtime would not run. */
import { operators } from "./operators/index.js";
import type { GraphNode } from "./proto/model.js";

/** What onnx 1.24 and onnxruntime 1.32 register in the standard domain, beside the operators that are read here. */
const UNREAD = new Set(
  `Bernoulli BitCast DequantizePacked Det DisentangledAttention_TRT DynamicSlice EfficientNMS_TRT GRUUnit GeGLU
  GivenTensorFill GroupedMatMul ImageDecoder LogCumSumExp MaxRoiPool MemcpyFromHost MemcpyToHost
  MultilevelCropAndResize_TRT Multinomial NonMaxSuppression Optional OptionalGetElement OptionalHasElement Pack
  PyramidROIAlign_TRT RandomNormal RandomNormalLike RandomUniform RandomUniformLike RegexFullMatch SequenceMap
  StringConcat StringNormalizer StringSplit SwiGLU TfIdfVectorizer Unique Unpack`.split(/\s+/),
);

const RUNTIME_DOMAIN = /^(ai\.onnx|com\.microsoft|com\.ms|org\.pytorch\.aten)(\.|$)/;

/** Whether a runtime may have its own operator of this name, which it then runs in place of the file's function. */
export function mayBeRegistered({ domain, op }: Pick<GraphNode, "domain" | "op">): boolean {
  return domain === "" ? operators.get("")!.has(op) || UNREAD.has(op) : RUNTIME_DOMAIN.test(domain);
}
