/** Which files a model loader might use, judged by their names. */

const WEIGHTS =
  /\.(safetensors|bin|pt|pt2|pth|ckpt|h5|hdf5|keras|msgpack|gguf|ggml|onnx|onnx_data(_\d+)?|data(-\d+-of-\d+)?|ort|pb|tflite|mlmodel|engine|ot|npy|npz|pkl|pickle|joblib|ubj)$/i;
const CODE = /\.(py|pyc|pyd|so|dll|dylib)$/i;
/** These tell a loader to take other weights. */
const POINTERS = /(^|\/)adapter_config\.json$|\.(safetensors|bin|h5|msgpack)\.index(\.[^/]*)?\.json$/i;
/** A Hugging Face trainer leaves its settings beside most checkpoints, and no model loader reads them. */
const TRAINER_SETTINGS = /(^|\/)training_args\.bin$/;

/** What transformers and sentence-transformers read beside a model's own config and weights. */
const COMPANIONS = new RegExp(
  `(^|/)(${[
    String.raw`\w*(tokenizer|processor|generation|feature_extractor|quant|quantize|quantization)_config\.json`,
    String.raw`tokenizer(\.[^/]*)?\.json|[^/]*(tokenizer|tiktoken)\.model[^/]*|tekken\.json`,
    String.raw`(special_tokens_map|added_tokens|normalizer|emoji|byte_maps|word_shape|word_pronunciation)\.json`,
    String.raw`(\w+_)?vocab(-\w+)?\.(json|txt)|(merges|dict)\.txt|bpe\.codes`,
    String.raw`(spiece|spm|spm_char|sentencepiece|sentencepiece\.bpe)\.model|[^/]*\.(spm|tiktoken|tokenizer)`,
    String.raw`chat_template\.json|[^/]*\.jinja`,
    String.raw`(config|modules|config_sentence_transformers|idf)\.json`,
    String.raw`(sentence_[\w-]+|router|cnn|lstm|wordembedding)_config\.json`,
  ].join("|")})$`,
  "i",
);
/** The config of a model or of an adapter's base. Put beside an adapter, it makes transformers load another base. */
const MODEL_CONFIG = /^(base\/)?config\.json$/i;

export const holdsWeights = (name: string): boolean => WEIGHTS.test(name) && !TRAINER_SETTINGS.test(name);
export const isLoadable = (name: string): boolean => holdsWeights(name) || CODE.test(name) || POINTERS.test(name);

/** A file that holds no weights or code, and changes what a loader computes: a tokenizer, a preprocessor, a pooling step. */
export const isCompanion = (name: string): boolean => COMPANIONS.test(name);
export const isHidden = (name: string): boolean => /(^|\/)\./.test(name);
export const isModelConfig = (name: string): boolean => MODEL_CONFIG.test(name);

/** Whether loaders take this file to stand for its whole folder. */
export const isFolderConfig = (name: string): boolean => /(^|\/)(adapter_)?config\.json$/i.test(name);

/** Where exporters put an ONNX file's external weights. */
export const externalDataNames = (name: string): string[] => [`${name}.data`, `${name}_data`];
