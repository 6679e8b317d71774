/**
 * The package's `preinstall`. On Linux, onnxruntime-node's own install script downloads CUDA libraries, which tamecert never
 * uses. A clone's .npmrc turns that off, but a package can't set options for its dependencies. That script leaves files
 * alone that are already there, so this puts empty ones in their place, unless anyone else may want the real ones.
 */
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const RUNTIME = "onnxruntime-node";
const require = createRequire(import.meta.url);

function isWantedBy(folder) {
  if (!existsSync(join(folder, "package.json"))) return false;
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const { dependencies, devDependencies, optionalDependencies, peerDependencies } = manifest;
  const wanted = { ...dependencies, ...devDependencies, ...optionalDependencies, ...peerDependencies };
  return manifest.name !== "tamecert" && RUNTIME in wanted;
}

const packagesIn = (folder) =>
  readdirSync(folder).flatMap((name) => (name.startsWith("@") ? packagesIn(join(folder, name)) : [join(folder, name)]));

function skipDownload() {
  const runtime = dirname(require.resolve(`${RUNTIME}/package.json`));
  const modules = dirname(runtime);
  if ([dirname(modules), ...packagesIn(modules)].some(isWantedBy)) return;
  const platform = `${process.platform}/${process.arch}`;
  const { requirements, manifests } = require(join(runtime, "script/install-metadata.js"));
  for (const name of requirements[platform] ?? [])
    for (const file of Object.keys(manifests[`${platform}:${name}`]))
      writeFileSync(join(runtime, "bin/napi-v6", platform, file), "", { flag: "a" });
}

try {
  if (!process.env.ONNXRUNTIME_NODE_INSTALL && !process.env.npm_config_onnxruntime_node_install) skipDownload();
} catch {
  // The runtime is optional, and may be absent or laid out otherwise. That must not fail the install.
}
