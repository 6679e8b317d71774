import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, it } from "vitest";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const shared = (...parts) => join(root, "..", "shared", ...parts);

/** A suite that needs the corpus beside the checkout. Without it the suite is skipped, which TAMECERT_REQUIRE_SHARED forbids. */
export function describeShared(name, suite) {
  if (existsSync(shared("corpus"))) return describe(name, suite);
  if (process.env.TAMECERT_REQUIRE_SHARED) throw new Error(`"${name}" needs ../shared, and may not be skipped here`);
  process.stderr.write(`skipped: "${name}" needs ../shared\n`);
  return describe(name, () => it.skip("needs ../shared", () => {}));
}
