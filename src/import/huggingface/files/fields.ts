import * as t from "io-ts";
import { decode } from "../../../base/codecs.js";
import { readJson } from "../../../base/json.js";
import type { Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";
import type { Fields } from "../../../networks/config.js";
import { refuseForeign } from "../../foreign.js";

/** The keys of a JSON file that holds one object. */
export function readFields(source: Source): Fields {
  refuseForeign(source);
  return decode(t.record(t.string, t.unknown), readJson(source), { what: quoted(source.name) });
}
