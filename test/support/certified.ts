import { certify } from "../../src/index.js";

/** Certifies without a signature, and throws the errors' messages if that fails. The checker has replayed the result. */
export async function certified(model, options = {}) {
  const result = await certify(model, { unsigned: true, ...options });
  if (!result.ok) throw new Error(result.errors.map(({ code, message }) => `[${code}] ${message}`).join("\n"));
  return result;
}
