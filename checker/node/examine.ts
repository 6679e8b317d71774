import type { Rejected } from "../base/failure.js";
import { rejectedBy } from "../base/failure.js";
import { demandNotAborted } from "../base/watch.js";
import { inputLimits } from "../format/limits.js";
import type { Certificate } from "../format/statement.js";
import { notACertificate } from "../input/json.js";
import { readOptions } from "../options/read.js";
import type { VerifyOptions } from "../options/table.js";
import { check } from "../verdict/check.js";
import { readPolicy } from "../verdict/policy.js";
import type { Examined } from "../verdict/types.js";
import { openModel } from "./model.js";
import { readHead } from "./read.js";

/** An object goes through its JSON text, so that it meets the same checks as a file and can't change meanwhile. */
function bytesOf(certificate: string | Uint8Array | Certificate): Uint8Array {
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
  certificate: string | Uint8Array | Certificate,
  given: VerifyOptions,
): Promise<Examined | Rejected> {
  try {
    const options = readOptions(given);
    demandNotAborted(options.signal);
    const demands = readPolicy(options);
    return await check(bytesOf(certificate), demands, { model: openModel(options) });
  } catch (error) {
    return rejectedBy(error);
  }
}
