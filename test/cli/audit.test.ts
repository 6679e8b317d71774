import { createHash } from "node:crypto";
import { copyFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { fixture } from "../import/huggingface/support.js";
import { workspace } from "../support/cli.js";

/** Certifies with `flags`, lets a dishonest signer change the statement and sign it, then verifies and audits. */
function audited(model, flags, forge = () => {}) {
  const { tamecert, at } = workspace();
  const read = (name) => JSON.parse(readFileSync(at(name), "utf8"));
  tamecert("keygen release");
  tamecert("certify digits.onnx --unsigned --out honest.json");
  tamecert(`certify ${model} --unsigned --out c.json ${flags}`);
  const certificate = read("c.json");
  forge(certificate.statement, read("honest.json").statement);
  writeFileSync(at("c.json"), JSON.stringify(certificate));
  tamecert("sign c.json --key release.key");
  const words = "c.json --key release.pub --model digits.onnx --allow all --json";
  expect(tamecert(`verify ${words}`).status).toBe(0);
  const { status, stdout } = tamecert(`audit ${words}`);
  return { status, ...JSON.parse(stdout) };
}

it.each(["", "--task regression --loss kl --scale 3", "--range input=0:16"])(
  "confirms an honest certificate made with [%s]",
  (flags) => {
    expect(audited("digits.onnx", flags)).toMatchObject({ status: 0, checked: { import: true } });
  },
);

it("gives the options, and the count without them", () => {
  expect(audited("digits.onnx", "--frozen 0.*")).toMatchObject({
    parameters: "698",
    parametersWithoutOverrides: "2778",
    import: { options: { frozen: ["0.*"] } },
  });
});

it("ignores labels", () => {
  const relabel = ({ predicate }) => {
    for (const step of predicate.derivation) step.label = "other";
  };
  expect(audited("digits.onnx", "", relabel).status).toBe(0);
});

it("catches a smaller program under the model's digests", () => {
  const borrow = (statement, honest) => {
    statement.subject = honest.subject;
    statement.predicate.import = honest.predicate.import;
  };
  expect(audited("siren.onnx", "--range *=-30:30", borrow)).toMatchObject({ status: 1, errors: [{ code: "import" }] });
});

const hideFrozen = ({ predicate }) => {
  predicate.import.options.frozen = [];
};

it("catches frozen weights that the options don't own up to", () => {
  expect(audited("digits.onnx", "--frozen 0.*", hideFrozen).errors[0].message).toContain(
    "698 parameters, and the model has 2,778",
  );
});

it("confirms nothing, and rejects nothing, when another version of the importer disagrees", () => {
  const older = (statement) => {
    hideFrozen(statement);
    statement.predicate.import.version = "0";
  };
  expect(audited("digits.onnx", "--frozen 0.*", older)).toMatchObject({ status: 2, errors: [{ code: "version" }] });
});

it("rejects, and doesn't fail on, a glob that no honest run could have recorded", () => {
  const { errors } = audited("digits.onnx", "", ({ predicate }) => {
    predicate.import.options.frozen = ["", "x".repeat(65_536)];
  });
  expect(errors).toMatchObject([{ code: "import" }]);
});

function withLlama() {
  const space = workspace();
  cpSync(fixture("llama"), space.at("llama"), { recursive: true });
  return space;
}

it.each([
  ["the weights, to a proof about the config alone", "llama/config.json", "model.safetensors", "holds weights"],
  ["other weights, to get them past the checker", "llama", "pytorch_model.bin", "doesn't read"],
])("catches a signer who adds %s", (_, model, name, reason) => {
  const { tamecert, at } = withLlama();
  tamecert(`certify ${model} --unsigned --out c.json`);
  const bytes = readFileSync(at("llama/model.safetensors"));
  writeFileSync(at(`llama/${name}`), bytes);
  const certificate = JSON.parse(readFileSync(at("c.json"), "utf8"));
  const digest = { sha256: createHash("sha256").update(bytes).digest("hex") };
  certificate.statement.subject.push({ name, digest, annotations: { size: String(bytes.length) } });
  writeFileSync(at("c.json"), JSON.stringify(certificate));
  expect(tamecert("verify c.json --no-signature --model llama").status).toBe(0);
  expect(JSON.parse(tamecert("audit c.json --no-signature --model llama --json").stdout).errors).toMatchObject([
    { code: "import", message: expect.stringContaining(reason) },
  ]);
});

it("confirms the variant of the weights that was certified", () => {
  const { tamecert, at } = withLlama();
  copyFileSync(at("llama/model.safetensors"), at("llama/model.fp16.safetensors"));
  tamecert("certify llama/model.fp16.safetensors --unsigned --out c.json");
  expect(tamecert("audit c.json --no-signature --model llama --ignore model.safetensors").status).toBe(0);
});
