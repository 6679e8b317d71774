import { check } from "../verdict/check.js";
import { demandNotAborted, failureOf } from "../base/failure.js";
import { notACertificate } from "../input/json.js";
import { inputLimits } from "../format/limits.js";
import type { Certificate } from "../format/v1/types.js";
import { readPolicy } from "../verdict/policy.js";
import type { Examined, Failure, VerifyOptions } from "../verdict/types.js";
import { openModel } from "./model.js";
import { readOptions } from "./options.js";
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
): Promise<Examined | Failure> {
  try {
    const options = readOptions(given);
    demandNotAborted(options.signal);
    const demands = readPolicy(options);
    return await check(bytesOf(certificate), demands, openModel(options));
  } catch (error) {
    return failureOf(error);
  }
}
