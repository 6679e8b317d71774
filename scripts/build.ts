/** Builds dist/: both commands, the browser page, and the library with its types. */
import { execFileSync } from "node:child_process";
import { chmod } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { buildChecker } from "./build-checker.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, process.argv[2] ?? "dist");

const common: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  charset: "utf8",
};

/** Every run needs these, so they are bundled. Other packages are loaded only when data or a runtime calls for them. */
const AT_START = [
  "@bufbuild/protobuf",
  "canonicalize",
  "commander",
  "fastest-levenshtein",
  "fp-ts",
  "io-ts",
  "tweetnacl",
];

/** One small file starts much sooner than many. The CommonJS packages in it need a `require`. */
async function buildCommand(): Promise<void> {
  const outfile = join(dist, "tamecert.mjs");
  const js =
    '#!/usr/bin/env node\nimport { createRequire } from "node:module";\nconst require = createRequire(import.meta.url);';
  // The ES build of fp-ts lets what we don't use be left out.
  await build({
    ...common,
    entryPoints: ["src/cli/main.ts"],
    outfile,
    minify: true,
    banner: { js },
    external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }).filter(
      (name) => !AT_START.includes(name),
    ),
    mainFields: ["module", "main"],
    alias: { "fp-ts/lib": "fp-ts/es6" },
  });
  await chmod(outfile, 0o755);
}

async function buildLibrary(): Promise<void> {
  const entryPoints = { index: "src/index.ts", checker: "checker/index.ts" };
  await build({ ...common, entryPoints, outdir: dist, outExtension: { ".js": ".mjs" }, packages: "external" });
}

function buildTypes(): void {
  const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  execFileSync(process.execPath, [compiler, "--project", "tsconfig.types.json", "--outDir", join(dist, "types")], {
    cwd: root,
    stdio: "inherit",
  });
}

await Promise.all([buildCommand(), buildLibrary(), buildChecker(dist)]);
buildTypes();
