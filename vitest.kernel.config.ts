import { defineConfig } from "vitest/config";

/** The kernel's own tests must reach every branch of it: `npx vitest run --config vitest.kernel.config.ts`. */
export default defineConfig({
  test: {
    include: ["test/checker/kernel/*.test.ts"],
    testTimeout: 180_000,
    coverage: {
      enabled: true,
      provider: "v8",
      include: ["checker/kernel/**"],
      reporter: [["text", { skipFull: true }], "text-summary"],
      thresholds: { 100: true },
    },
  },
});
