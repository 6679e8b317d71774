/** Builds the standalone checker. The same sources give the same bytes, wherever the checkout lies. */
import { chmod, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

async function bundle(entry: string, options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    target: "es2023",
    charset: "utf8",
    // Keeps the real place of a linked node_modules out of the comments that name each source.
    preserveSymlinks: true,
    // tweetnacl asks for Node's random numbers, which verifying never needs.
    alias: { crypto: "./scripts/no-randomness.cjs" },
    ...options,
    write: false,
  });
  return outputFiles[0]!.text;
}

const COMMAND_BANNER = `#!/usr/bin/env node
// tamecert-check: checks tamecert certificates with nothing but Node 20 or later. Run it with --help.
// It holds tamecert's checker/ and rules/, tweetnacl (Unlicense) and canonicalize (Apache-2.0), unminified.`;

export async function buildChecker(outDir: string): Promise<void> {
  const command = await bundle("checker/main.ts", { platform: "node", format: "esm", banner: { js: COMMAND_BANNER } });
  await mkdir(outDir, { recursive: true });
  const path = join(outDir, "tamecert-check.mjs");
  await writeFile(path, command);
  await chmod(path, 0o755);
}
