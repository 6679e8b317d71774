import type * as t from "io-ts";
import type { ErrorCode, Objection } from "../../../checker/base/index.js";
import { decode, satisfying } from "../../base/codecs.js";
import { Refusal, refuse } from "../../base/errors.js";
import { quoted } from "../../base/wording.js";
import { dotted } from "./names.js";

/** A field of an architecture file, such as `nodes[2].units`. */
export class Place {
  constructor(
    private readonly file: string,
    readonly path = "",
  ) {}

  at(key: string | number): Place {
    return new Place(this.file, typeof key === "number" ? `${this.path}[${key}]` : dotted(this.path, key));
  }

  /** `complaint` goes on from the field's path, as in "nodes[2].units must be …". */
  fail(complaint: string, code: ErrorCode = "unreadable"): never {
    return refuse(code, `${quoted(this.file)}${this.path && `: ${this.path}`} ${complaint}`, this.path);
  }

  decode<A, O>(codec: t.Type<A, O>, value: unknown): A {
    return decode(codec, value, { what: quoted(this.file), path: this.path });
  }

  check<A>({ expects, is }: { expects: string; is(value: unknown): boolean }, value: A): A {
    return is(value) ? value : this.decode(satisfying<A>(expects, is), value);
  }
}

const MOST_PROBLEMS = 10;

/** Maps every item, and refuses once for all that are wrong. */
export function mapAll<A, B>(items: readonly A[], read: (item: A, index: number) => B): B[] {
  const problems: Objection[] = [];
  const results: B[] = [];
  for (let index = 0; index < items.length && problems.length < MOST_PROBLEMS; index++) {
    try {
      results.push(read(items[index]!, index));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new Refusal(problems.slice(0, MOST_PROBLEMS));
  return results;
}
