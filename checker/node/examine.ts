import { existsSync } from "node:fs";
import { rejectedBy } from "../base/failure.js";
import { phrase } from "../base/phrase.js";
import { usage } from "../base/rejection.js";
import { demandNotAborted } from "../base/watch.js";
import { screenWith } from "../crypto/ed25519.js";
import { KEY_FILE_BYTES, readKeyFile } from "../crypto/keys.js";
import { inputLimits } from "../format/limits.js";
import type { Certificate } from "../format/statement.js";
import type { Plan } from "../format/types.js";
import { notACertificate } from "../input/json.js";
import { readOptions } from "../options/read.js";
import type { AuditOptions } from "../options/table.js";
import { option } from "../options/table.js";
import { PLAN_FILE_BYTES, parsePlan, readPlan } from "../plan/read.js";
import { check, type Extras } from "../verdict/check.js";
import { readPolicy } from "../verdict/policy.js";
import type { Passed, Refused } from "../verdict/types.js";
import { nativeEquation } from "./ed25519.js";
import { openFiles } from "./files.js";
import { readHead } from "./read.js";

screenWith(nativeEquation);

/** A path, a file's text or bytes, or a parsed certificate. */
export type GivenCertificate = string | Uint8Array | Certificate;

/** A key's text has line breaks or a PEM label, and a path has neither. */
const keyText = (key: string): string =>
  /\n|-----/.test(key) || !existsSync(key) ? key : readKeyFile(readHead(key, KEY_FILE_BYTES), key);

function planOf({ plan }: AuditOptions): Plan | undefined {
  if (typeof plan === "string") return parsePlan(readHead(plan, PLAN_FILE_BYTES + 1), plan);
  return plan && readPlan(plan, "the plan");
}

/** An object goes through its JSON text, so that it meets the same checks as a file and can't change meanwhile. */
function bytesOf(certificate: GivenCertificate): Uint8Array {
  if (certificate instanceof Uint8Array) return certificate;
  if (typeof certificate === "string") {
    const isText = /^\s*\{\s*"/.test(certificate);
    return isText ? new TextEncoder().encode(certificate) : readHead(certificate, inputLimits.bytes + 1);
  }
  try {
    return new TextEncoder().encode(JSON.stringify(certificate));
  } catch {
    throw notACertificate("it can't be written as JSON");
  }
}

/** As `verify`, but keeps the decoded certificate and what replaying it gave. */
export async function examine(
  certificate: GivenCertificate,
  given: AuditOptions,
  extras: Extras = {},
): Promise<Passed | Refused> {
  try {
    const options = readOptions(given, extras.audit !== undefined);
    if (extras.audit && options.model === undefined) {
      throw usage(option("model"), phrase`An audit needs the model: add ${option("model", "PATH")}.`);
    }
    demandNotAborted(options.signal);
    const demands = readPolicy({ ...options, keys: options.keys?.map(keyText) }, planOf(options));
    return await check(bytesOf(certificate), demands, openFiles(options, extras.audit !== undefined), extras);
  } catch (error) {
    return rejectedBy(error);
  }
}
