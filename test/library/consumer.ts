// Compiled against the installed package by scripts/check-install.sh. Each expected error shows that a type is real.
import { type Architecture, build, certify, derive, importModel, type Signer, sign } from "tamecert";
import { verify } from "tamecert/checker";

const architecture: Architecture = {
  tamecert: "architecture/1",
  inputs: { x: { shape: [64] } },
  nodes: [{ name: "logits", gate: "linear", units: 10 }],
  outputs: ["logits"],
};

export async function release(signer: Signer, publicKey: string): Promise<string | null> {
  await derive(await importModel("model.onnx", { dims: { sequence: 128 } }));
  // @ts-expect-error
  await derive("model.onnx", { task: "ranking" });
  // @ts-expect-error
  await build({ ...architecture, nodes: [{ name: "logits", gate: "linaer", units: 10 }] });
  const certified = await certify(await build(architecture), { unsigned: true });
  // @ts-expect-error
  if (certified.text === "") return null;
  if (!certified.ok) return certified.errors[0].code;
  const signed = await sign(certified.certificate, { signer, publicKey });
  const verdict = signed.ok ? await verify(signed.certificate, { keys: [publicKey] }) : signed;
  return verdict.ok ? verdict.samples.real : null;
}
