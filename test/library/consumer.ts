// Compiled against the installed package by scripts/check-install.sh. Each expected error shows that a type is real.
import {
  type Architecture,
  audit,
  build,
  type CertifyOptions,
  certify,
  derive,
  evaluate,
  importModel,
  type ProvedSummary,
  type Signer,
  sign,
  type Verdict,
  type VerifyOptions,
} from "tamecert";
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
  return verdict.ok ? (verdict.samples?.real ?? null) : null;
}

// Options in a variable, and a cast where the caller knows that there is a proof.
export async function proved(options: CertifyOptions, policy: VerifyOptions): Promise<string> {
  const certified = await certify("model.onnx", options);
  if (!certified.ok) return "";
  const verdicts: Verdict[] = [
    await verify(certified.certificate, policy),
    await verify(certified.text, { noSignature: true, allow: ["all"] }),
  ];
  const { samples, structure } = certified.summary as ProvedSummary;
  return samples.stored + structure.length + verdicts.length;
}

export async function guarantee(): Promise<number | null | undefined> {
  const measured = await evaluate("model.onnx", { data: "test.csv", by: ["sex"] });
  const alone = await certify("model.onnx", { test: "test.csv", evidenceOnly: true, unsigned: true });
  if (!measured.ok || !alone.ok) return undefined;
  // @ts-expect-error
  alone.summary.samples.stored;
  const audited = await audit(alone.certificate, {
    noSignature: true,
    model: "model.onnx",
    test: "test.csv",
    allow: ["evidence-only"],
    maxLoss: 0.2,
  });
  // @ts-expect-error
  if (audited.ok) audited.dimension.bound;
  return audited.ok ? audited.test?.bound : measured.parts[0].bound;
}
