/** Text to token ids, by the tokenizer.json beside a model. The library neither truncates nor pads, so that is here. */
import * as t from "io-ts";
import { refuse } from "../../base/errors.js";
import { TOKENIZER } from "../../model/settings-files.js";
import { type ModelConfig, orNull, type Settings } from "./settings.js";

const TokenizerFile = t.partial({
  truncation: orNull(
    t.intersection([t.type({ max_length: t.number }), t.partial({ direction: t.string, strategy: t.string })]),
  ),
  padding: orNull(t.partial({ pad_id: t.number, direction: t.string })),
});

const TokenizerConfig = t.partial({
  model_max_length: orNull(t.number),
  truncation_side: t.string,
  padding_side: t.string,
  pad_token: orNull(t.union([t.string, t.type({ content: t.string })])),
});

/** transformers writes 10^30 where there is no limit. */
const NO_LIMIT = 1e9;

export interface Encoded {
  ids: number[];
  types: number[];
  mask: number[];
}

export interface TextEncoder {
  /** The most tokens that a row keeps. */
  longest: number | undefined;
  encode(texts: readonly string[]): Encoded;
}

/** How many tokens each of a pair keeps, as the tokenizers library's "longest first" decides it. */
function sharesOf(first: number, second: number, room: number): [number, number] {
  if (first + second <= room) return [first, second];
  const shorter = Math.min(first, second, Math.floor(room / 2));
  return first > second ? [room - shorter, shorter] : [shorter, room - shorter];
}

/** `length` is the model's own, if it is fixed, and `isPadded` then fills every row to it. */
export async function openTokenizer(
  settings: Settings,
  model: ModelConfig | undefined,
  length: number | undefined,
  isPadded: boolean,
): Promise<TextEncoder> {
  const file = settings.read(TOKENIZER, TokenizerFile)!;
  const config = settings.read("tokenizer_config.json", TokenizerConfig) ?? {};
  const { Tokenizer } = await import("@huggingface/tokenizers");
  let tokenizer: InstanceType<typeof Tokenizer>;
  try {
    tokenizer = new Tokenizer(file, {});
  } catch (error) {
    return refuse(
      "unreadable",
      `"${TOKENIZER}" can't be used: ${(error as Error).message}. Save the tokenizer again.`,
      TOKENIZER,
    );
  }
  const limits = [length, file.truncation?.max_length, config.model_max_length, model?.max_position_embeddings];
  const longest = limits.find((limit): limit is number => typeof limit === "number" && limit < NO_LIMIT);
  const cutsStart = (file.truncation?.direction ?? config.truncation_side)?.toLowerCase() === "left";
  const padsStart = (file.padding?.direction ?? config.padding_side)?.toLowerCase() === "left";
  const padToken = typeof config.pad_token === "string" ? config.pad_token : config.pad_token?.content;
  const padId = file.padding?.pad_id ?? (padToken === undefined ? undefined : tokenizer.token_to_id(padToken)) ?? 0;

  const joined = (first: string[], second?: string[]): { tokens: string[]; token_type_ids?: number[] } =>
    tokenizer.post_processor?.post_process(first, second ?? null, true) ?? { tokens: [...first, ...(second ?? [])] };
  const kept = (tokens: string[], count: number): string[] =>
    cutsStart ? tokens.slice(tokens.length - count) : tokens.slice(0, count);

  function encode(texts: readonly string[]): Encoded {
    const [first, second] = texts.map((text) => tokenizer.tokenize(text, { add_special_tokens: false }));
    const room = Math.max(0, (longest ?? Infinity) - joined([], second && []).tokens.length);
    const [firstShare, secondShare] = sharesOf(first!.length, second?.length ?? 0, room);
    const { tokens, token_type_ids: types } = joined(kept(first!, firstShare), second && kept(second, secondShare));
    const padded = (values: number[], fill: number): number[] => {
      const padding = new Array<number>(isPadded ? Math.max(0, longest! - values.length) : 0).fill(fill);
      return padsStart ? [...padding, ...values] : [...values, ...padding];
    };
    return {
      ids: padded(
        tokens.map((token) => tokenizer.token_to_id(token) ?? tokenizer.model!.unk_token_id!),
        padId,
      ),
      types: padded(types ?? tokens.map(() => 0), 0),
      mask: padded(
        tokens.map(() => 1),
        0,
      ),
    };
  }
  return { longest, encode };
}
