/** Text to token ids, by Hugging Face's own library, set up as transformers sets it up from the files beside a model. */
import * as t from "io-ts";
import type { Encoding, Tokenizer, TruncationStrategy } from "tokenizers";
import { refuse } from "../../base/errors.js";
import { TOKENIZER } from "../../model/settings-files.js";
import { type Positions, positionsOf } from "./head.js";
import { type ModelConfig, orNull, type Settings } from "./settings.js";

const Step = orNull(t.partial({ type: t.string }));
const AddedToken = t.intersection([t.type({ content: t.string }), t.partial({ special: t.boolean })]);
const TokenizerFile = t.partial({
  truncation: orNull(
    t.intersection([t.type({ max_length: t.number }), t.partial({ direction: t.string, strategy: t.string })]),
  ),
  padding: orNull(t.partial({ pad_id: t.number, direction: t.string })),
  normalizer: Step,
  pre_tokenizer: Step,
  added_tokens: t.array(AddedToken),
  model: t.partial({ dropout: orNull(t.number) }),
});
type TokenizerFile = t.TypeOf<typeof TokenizerFile>;

const Switch = orNull(t.boolean);
const TokenizerConfig = t.partial({
  tokenizer_class: orNull(t.string),
  model_max_length: orNull(t.number),
  model_input_names: t.array(t.string),
  truncation_side: t.string,
  padding_side: t.string,
  pad_token: orNull(t.union([t.string, t.type({ content: t.string })])),
  added_tokens_decoder: t.record(t.string, AddedToken),
  do_lower_case: Switch,
  strip_accents: Switch,
  tokenize_chinese_chars: Switch,
  add_prefix_space: Switch,
  split_special_tokens: Switch,
});
type TokenizerConfig = t.TypeOf<typeof TokenizerConfig>;

/** transformers writes 10^30 where there is no limit. */
const NO_LIMIT = 1e9;

export interface Encoded {
  ids: number[];
  types: number[];
  mask: number[];
  positions: number[];
  isCut: boolean;
}

export interface TextEncoder {
  /** The most tokens that a row keeps. */
  longest: number | undefined;
  encode(texts: readonly string[]): Promise<Encoded>;
}

const unusable = (cause: unknown): never =>
  refuse(
    "unreadable",
    `"${TOKENIZER}" can't be used: ${cause instanceof Error ? cause.message : cause}. Save the tokenizer again.`,
    TOKENIZER,
  );

/** A model's own tokenizer class lets its settings override the file's. The general classes take the file as it is. */
function configured(file: TokenizerFile, config: TokenizerConfig): TokenizerFile {
  const name = config.tokenizer_class ?? "";
  const known = new Set(file.added_tokens?.map(({ content }) => content));
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: true, special: false };
  const added = Object.entries(config.added_tokens_decoder ?? {})
    .filter(([, { content }]) => !known.has(content))
    .map(([id, token]) => ({ ...flags, ...token, id: Number(id) }));
  const tokens = [...(file.added_tokens ?? []), ...added];
  const result = { ...file, added_tokens: tokens.filter(({ special }) => !(special && config.split_special_tokens)) };
  if (/^(PreTrainedTokenizer(Fast)?|TokenizersBackend)$/.test(name)) return result;
  const overriding = (step: TokenizerFile["normalizer"], type: string, fields: object): typeof step =>
    step?.type === type
      ? { ...step, ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) }
      : step;
  return {
    ...result,
    normalizer: overriding(file.normalizer, "BertNormalizer", {
      lowercase: config.do_lower_case ?? (/^(Distil)?BertTokenizer/.test(name) ? true : undefined),
      strip_accents: config.strip_accents,
      handle_chinese_chars: config.tokenize_chinese_chars ?? undefined,
    }),
    pre_tokenizer: overriding(file.pre_tokenizer, "ByteLevel", {
      add_prefix_space: config.add_prefix_space ?? undefined,
    }),
  };
}

/** python/score.py does the same. */
function longestText(stated: number | null | undefined, { count, areRelative }: Positions): number | undefined {
  if (typeof stated !== "number" || stated >= NO_LIMIT) return count;
  return count === undefined || areRelative ? stated : Math.min(stated, count);
}

/**
 * `length` is the model's own, if it is fixed, and `isPadded` then fills every row to it. Otherwise the file's own padding
 * is kept only where it can change an answer: for a model that takes no mask, and that transformers doesn't run.
 */
export async function openTokenizer(
  settings: Settings,
  model: ModelConfig | undefined,
  length: number | undefined,
  isPadded: boolean,
  isMasked = true,
): Promise<TextEncoder> {
  const file = settings.read(TOKENIZER, TokenizerFile)!;
  const config = settings.read("tokenizer_config.json", TokenizerConfig);
  if (file.model?.dropout) unusable("it drops merges at random, as for training");
  const positions = positionsOf(model);
  // transformers passes over the file's own truncation.
  const longest = length ?? longestText(config ? config.model_max_length : file.truncation?.max_length, positions);
  const sideOf = (side: string | undefined): string => (side?.toLowerCase() === "left" ? "left" : "right");
  const padding = isPadded || isMasked || config ? null : file.padding;
  const library = await import("tokenizers");
  let tokenizer: Tokenizer;
  try {
    const described = { ...configured(file, config ?? {}), truncation: null, padding };
    tokenizer = library.Tokenizer.fromString(JSON.stringify(described));
  } catch (error) {
    return unusable(error);
  }
  const padToken = typeof config?.pad_token === "string" ? config.pad_token : config?.pad_token?.content;
  const padId = (padToken === undefined ? null : tokenizer.tokenToId(padToken)) ?? file.padding?.pad_id ?? 0;
  const paddingSide = sideOf(config?.padding_side ?? file.padding?.direction);
  const givesTypes = config?.model_input_names?.includes("token_type_ids") ?? true;
  const marks = (await tokenizer.encode("", "").catch(unusable)).getAttentionMask().filter(Boolean).length;
  if (longest !== undefined) {
    if (longest <= marks)
      refuse("usage", `A text is cut to ${longest} tokens, which leaves no room beside the tokenizer's own.`);
    const strategy = (config ? undefined : file.truncation?.strategy) as TruncationStrategy | undefined;
    tokenizer.setTruncation(longest, {
      strategy,
      direction: sideOf(config?.truncation_side ?? file.truncation?.direction),
    });
  }

  function encodedOf(encoding: Encoding): Encoded {
    const isCut = encoding.getLength() >= (longest ?? Infinity) && encoding.getOverflowing().length > 0;
    if (isPadded) encoding.pad(longest!, { padId, direction: paddingSide });
    const ids = encoding.getIds();
    const mask = encoding.getAttentionMask();
    let position = positions.first;
    return {
      ids,
      mask,
      types: givesTypes ? encoding.getTypeIds() : ids.map(() => 0),
      positions: mask.map((isToken) => (isToken || positions.first === 0 ? position++ : positions.first - 1)),
      isCut,
    };
  }

  return {
    longest,
    // transformers takes a pair whose second text is empty for one text.
    encode: ([first, second]) =>
      tokenizer.encode(first!, (config && second === "" ? null : second) ?? null).then(encodedOf, unusable),
  };
}
