/** The files beside a model that say how its texts or images are prepared. */
export const PREPROCESSOR = "preprocessor_config.json";
export const TOKENIZER = "tokenizer.json";
export const SETTINGS_FILES = ["config.json", PREPROCESSOR, TOKENIZER, "tokenizer_config.json"] as const;
