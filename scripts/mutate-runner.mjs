// A Stryker test runner for test/checker/kernel. Stryker's own runner for vitest starts it afresh for each mutant, which takes
// hours. This one bundles the tests once and runs them in its own process, with vitest's `expect`.
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { compileFunction } from "node:vm";
import { buildSync } from "esbuild";
import { expect } from "vitest";

const require = createRequire(import.meta.url);
globalThis.__stryker__ ??= {};
const stryker = globalThis.__stryker__;

/** Evaluates the kernel and its tests anew, so that no state passes from one mutant to the next. */
function collect(bundle) {
  const tests = [];
  const withEach = (declare) =>
    Object.assign(declare, {
      each: (rows) => (name, body) => {
        for (const row of rows) declare(name, () => body(...(Array.isArray(row) ? row : [row])));
      },
    });
  const describe = withEach((_name, suite) => suite());
  const it = withEach((name, body) => tests.push({ id: `${tests.length}`, name, body }));
  bundle((name) => (name === "vitest" ? { describe, it, expect } : require(name)));
  return tests;
}

class Runner {
  /** Tests' ids: those that killed lately, then the quickest. */
  order = [];

  capabilities() {
    return { reloadEnvironment: true };
  }

  init() {
    const folder = resolve("test/checker/kernel");
    const files = readdirSync(folder).filter((name) => name.endsWith(".test.ts"));
    const { outputFiles } = buildSync({
      stdin: { contents: files.map((name) => `import "./${name}";`).join("\n"), resolveDir: folder },
      bundle: true,
      write: false,
      platform: "node",
      format: "cjs",
      external: ["vitest"],
    });
    this.bundle = compileFunction(`"use strict";${outputFiles[0].text}`, ["require"]);
  }

  async dryRun() {
    const tests = [];
    for (const { id, name, body } of collect(this.bundle)) {
      stryker.currentTestId = id;
      const start = performance.now();
      await body();
      tests.push({ id, name, status: 0, timeSpentMs: performance.now() - start });
    }
    stryker.currentTestId = undefined;
    this.order = tests.toSorted((a, b) => a.timeSpentMs - b.timeSpentMs).map(({ id }) => id);
    return { status: "complete", tests, mutantCoverage: stryker.mutantCoverage };
  }

  async mutantRun({ activeMutant, testFilter, hitLimit }) {
    Object.assign(stryker, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 });
    let current = "0";
    try {
      const tests = collect(this.bundle);
      const wanted = new Set(testFilter ?? tests.map(({ id }) => id));
      for (current of new Set([...this.order.filter((id) => wanted.has(id)), ...wanted])) await tests[current].body();
      return { status: "survived", nrOfTests: wanted.size };
    } catch (error) {
      this.order = [current, ...this.order.filter((id) => id !== current)];
      return { status: "killed", killedBy: [current], failureMessage: `${error}`.slice(0, 200), nrOfTests: 1 };
    }
  }
}

export const strykerPlugins = [{ kind: "TestRunner", name: "in-process", factory: () => new Runner() }];
