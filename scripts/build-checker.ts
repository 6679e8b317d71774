/** Builds the standalone checker. The same sources give the same bytes, wherever the checkout lies. */
import { createHash } from "node:crypto";
import { chmod, mkdir, readFile, writeFile } from "node:fs/promises";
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
    alias: { crypto: "./checker/crypto/no-randomness.cjs" },
    ...options,
    write: false,
  });
  return outputFiles[0]!.text;
}

const CONTENTS =
  "// It holds tamecert's checker/ and rules/, tweetnacl (Unlicense) and canonicalize (Apache-2.0), unminified.";

function command(): Promise<string> {
  const purpose = "// Checks tamecert certificates with nothing but Node 20 or later. Run it with --help.";
  const js = ["#!/usr/bin/env node", purpose, CONTENTS].join("\n");
  return bundle("checker/node/main.ts", { platform: "node", format: "esm", banner: { js } });
}

/** The page's policy admits its own script and style by their digests, and nothing else: it can make no request. */
async function page(): Promise<string> {
  // A browser reads every line ending as a line feed before it takes a digest.
  const source = async (name: string): Promise<string> =>
    (await readFile(join(root, "checker/browser", name), "utf8")).replaceAll("\r\n", "\n");
  const script = await bundle("checker/browser/page.ts", { format: "iife", banner: { js: CONTENTS } });
  const style = await source("page.css");
  const admit = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const parts: Record<string, string> = {
    policy: `default-src 'none'; script-src ${admit(script)}; style-src ${admit(style)}; base-uri 'none'; form-action 'none'`,
    script,
    style,
  };
  return (await source("page.html")).replace(/\{\{(\w+)\}\}/g, (_, name: string) => parts[name]!);
}

/** Writes tamecert-check.mjs and tamecert-check.html. */
export async function buildChecker(outDir: string): Promise<void> {
  const [commandText, pageText] = await Promise.all([command(), page()]);
  await mkdir(outDir, { recursive: true });
  const commandPath = join(outDir, "tamecert-check.mjs");
  await writeFile(commandPath, commandText);
  await chmod(commandPath, 0o755);
  await writeFile(join(outDir, "tamecert-check.html"), pageText);
}
