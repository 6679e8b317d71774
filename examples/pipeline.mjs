// A release step: certifies each model, verifies it as an auditor would, and fails if any model does.
//
//     TAMECERT_KEY="$(cat release.key)" node examples/pipeline.mjs release.pub model.onnx other.onnx
import { readFile, writeFile } from "node:fs/promises";
import { certify } from "tamecert";
import { verify } from "tamecert/checker";

const [publicKeyPath, ...models] = process.argv.slice(2);
const keys = [await readFile(publicKeyPath, "utf8")];

async function release(model) {
  const certified = await certify(model, { key: process.env.TAMECERT_KEY, epsilon: 0.05 });
  if (!certified.ok) return certified;
  const path = `${model}.tamecert.json`;
  await writeFile(path, certified.text);
  return verify(path, { keys, model, epsilon: 0.05 });
}

for (const model of models) {
  const verdict = await release(model);
  if (verdict.ok) console.log(`${model}: ${verdict.structure}, N = ${verdict.samples.stored} as stored`);
  else {
    for (const { code, message } of verdict.errors) console.error(`${model}: ${code}: ${message}`);
    process.exitCode = 1;
  }
}
