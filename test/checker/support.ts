import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect } from "vitest";
import { verify } from "../../checker/index.js";
import { signer } from "../../scripts/vectors/sample.js";

const scratch = mkdtempSync(join(tmpdir(), "tamecert-checker-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds these files. */
export function folderOf(files = {}) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Verifies under the signer's key. A string is the certificate's text. */
export const checked = (certificate, options = {}) =>
  verify(typeof certificate === "string" ? Buffer.from(certificate) : certificate, { keys: [signer.pem], ...options });

/** "valid", or each error as "code at". */
export const outcome = (verdict) =>
  verdict.ok ? "valid" : verdict.errors.map(({ code, at }) => `${code} ${at}`.trim()).join("; ");

export const refusal = (code, words = "") => ({
  ok: false,
  errors: [{ code, message: expect.stringContaining(words) }],
});
