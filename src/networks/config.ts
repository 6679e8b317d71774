import * as t from "io-ts";
import { type Phrase, phrase } from "../../checker/base/index.js";
import { decode, satisfying } from "../base/codecs.js";
import { refuse } from "../base/errors.js";
import { grouped, quoted } from "../base/wording.js";

export type Fields = Readonly<Record<string, unknown>>;

export interface Conventions {
  /** The config class's values for keys that the file leaves out. */
  defaults?: Fields;
  /** Another spelling of a key, from an older version or an older family. */
  synonyms?: Readonly<Record<string, string>>;
  /** Keys that released configs hold, and that change nothing in a forward pass. */
  ignored?: readonly string[];
}

export const sizeUpTo = (most: number): t.Type<number> =>
  satisfying(
    `a whole number from 1 to ${grouped(most)}`,
    (value) => Number.isInteger(value) && (value as number) >= 1 && (value as number) <= most,
  );

export const Size: t.Type<number> = sizeUpTo(2 ** 31);
export const Positive: t.Type<number> = satisfying(
  "a finite number above 0",
  (value) => Number.isFinite(value) && (value as number) > 0,
);

/** A config's keys, each decoded when it is asked for. It remembers which were, so that none is passed over unseen. */
export class Config {
  private readonly fields: Map<string, unknown>;
  private readonly asked = new Set<string>();
  /** The configs of the parts of a model that has several, such as an encoder and a decoder. */
  readonly sections = new Map<string, Config>();

  /** `path` is where these fields stand in the file, with a final dot. */
  constructor(
    readonly file: string,
    fields: Fields,
    readonly conventions: Conventions = {},
    private readonly path = "",
  ) {
    this.fields = new Map(Object.entries(fields));
  }

  /** The default stands in for a key that is absent, but not for `null`, which turns the thing off. */
  optional<A>(key: string, codec: t.Type<A>): A | undefined {
    const { spelling, value } = this.lookUp(key);
    const given = value === undefined ? this.conventions.defaults?.[key] : value;
    return given === undefined || given === null ? undefined : this.decoded(spelling, codec, given);
  }

  get<A>(key: string, codec: t.Type<A>): A {
    const { spelling, value } = this.lookUp(key);
    return this.decoded(spelling, codec, value ?? this.conventions.defaults?.[key]);
  }

  size(key: string): number {
    return this.get(key, Size);
  }

  flag(key: string): boolean {
    return this.optional(key, t.boolean) ?? false;
  }

  /** The object under a key, or an empty one. */
  fieldsOf(key: string): Fields {
    return this.optional(key, t.record(t.string, t.unknown)) ?? {};
  }

  /** The config under a key. Its own keys are reviewed with this one's. */
  section(key: string, conventions: Conventions): Config {
    if (!this.sections.has(key)) {
      this.sections.set(key, new Config(this.file, this.fieldsOf(key), conventions, `${this.nameOf(key)}.`));
    }
    return this.sections.get(key)!;
  }

  /** A list of 1 to `most` sizes. */
  sizes(key: string, most: number, codec: t.Type<number> = Size): number[] {
    const sizes = this.get(key, t.array(codec));
    return sizes.length >= 1 && sizes.length <= most ? sizes : this.refuse(key, `must have from 1 to ${most} entries.`);
  }

  /** Refuses any other value for a setting of which only these are read. */
  demand(key: string, ...allowed: readonly unknown[]): void {
    const value = this.optional(key, t.unknown);
    if (value === undefined || allowed.includes(value)) return;
    this.refuse(key, `is ${JSON.stringify(value)}, which is not supported. Export the model to ONNX.`);
  }

  /** Replaces a value, as a loader does that resizes the model. */
  override(key: string, value: unknown): void {
    this.fields.set(this.lookUp(key).spelling, value);
  }

  /** The keys that nothing has asked for. */
  unasked(): [string, unknown][] {
    return [...this.fields].filter(([key]) => !this.asked.has(key));
  }

  nameOf(key: string): string {
    return this.path + key;
  }

  /** `complaint` follows the key's name. */
  refuse(key: string, complaint: Phrase): never {
    return refuse("unsupported", phrase`${quoted(this.file)}: ${this.nameOf(key)} ${complaint}`, this.nameOf(key));
  }

  private decoded<A>(key: string, codec: t.Type<A>, value: unknown): A {
    return decode(codec, value, { what: quoted(this.file), path: this.nameOf(key) });
  }

  private lookUp(key: string): { spelling: string; value: unknown } {
    const synonym = this.conventions.synonyms?.[key] ?? key;
    this.asked.add(key).add(synonym);
    const [value, other] = [this.fields.get(key), this.fields.get(synonym)];
    if (value === undefined) return { spelling: synonym, value: other };
    if (other !== undefined && other !== value) this.refuse(key, `and ${synonym} mean the same, but differ. Keep one.`);
    return { spelling: key, value };
  }
}
