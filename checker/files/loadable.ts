/** Which files a model loader might use, judged by their names. */

const WEIGHTS =
  /\.(safetensors|bin|pt|pt2|pth|ckpt|h5|hdf5|keras|msgpack|gguf|ggml|onnx|onnx_data(_\d+)?|data(-\d+-of-\d+)?|ort|pb|tflite|mlmodel|engine|ot|npy|npz|pkl|pickle|joblib|ubj)$/i;
const CODE = /\.(py|pyc|pyd|so|dll|dylib)$/i;
/** These tell a loader to take other weights. */
const POINTERS = /(^|\/)adapter_config\.json$|\.(safetensors|bin|h5|msgpack)\.index\.json$/i;
/** A Hugging Face trainer leaves its settings beside most checkpoints, and no model loader reads them. */
const TRAINER_SETTINGS = /(^|\/)training_args\.bin$/;

export const holdsWeights = (name: string): boolean => WEIGHTS.test(name) && !TRAINER_SETTINGS.test(name);
export const isLoadable = (name: string): boolean => holdsWeights(name) || CODE.test(name) || POINTERS.test(name);

/** Whether loaders take this file to stand for its whole folder. */
export const isFolderConfig = (name: string): boolean => /(^|\/)(adapter_)?config\.json$/i.test(name);

/** Where exporters put an ONNX file's external weights. */
export const externalDataNames = (name: string): string[] => [`${name}.data`, `${name}_data`];
