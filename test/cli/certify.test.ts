import { spawnSync } from "node:child_process";
import { createPrivateKey, createPublicKey, generateKeyPairSync } from "node:crypto";
import { existsSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";

function withKey() {
  const space = workspace();
  expect(space.tamecert("keygen release").status).toBe(0);
  return space;
}

describe("keygen", () => {
  it("writes a private PEM pair that OpenSSL reads, and never overwrites it", () => {
    const { tamecert, at } = withKey();
    const pem = readFileSync(at("release.key"), "utf8");
    expect(createPublicKey(createPrivateKey(pem)).export({ type: "spki", format: "pem" })).toBe(
      readFileSync(at("release.pub"), "utf8"),
    );
    expect(statSync(at("release.key")).mode & 0o777).toBe(0o600);
    expect(tamecert("keygen release")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("never overwritten"),
    });
    expect(readFileSync(at("release.key"), "utf8")).toBe(pem);
  });
});

describe("certify", () => {
  it("writes a certificate that the standalone checker accepts, the same each time", () => {
    const { tamecert, check, at } = withKey();
    expect(tamecert("certify digits.onnx --key release.key").stdout).toContain("25,888,910");
    const verdict = check("digits.onnx.tamecert.json --key release.pub --model digits.onnx --json");
    expect(JSON.parse(verdict.stdout)).toMatchObject({
      dimension: { bound: "94393" },
      checked: { signature: true, files: true },
    });
    tamecert(`certify ${at("digits.onnx")} --key release.key --out again.json`);
    expect(readFileSync(at("again.json"))).toEqual(readFileSync(at("digits.onnx.tamecert.json")));
  });

  it("takes OpenSSL's key from the environment, with its line breaks flattened, and from standard input", () => {
    const { tamecert, check, at } = workspace();
    const { privateKey, publicKey } = generateKeyPairSync("ed25519");
    const pem = privateKey.export({ type: "pkcs8", format: "pem" });
    writeFileSync(at("openssl.pub"), publicKey.export({ type: "spki", format: "pem" }));
    tamecert("certify digits.onnx --out a.json", { env: { TAMECERT_KEY: pem.replaceAll("\n", "\\n") } });
    tamecert("certify digits.onnx --out b.json --key -", { input: `\ufeff${pem.replaceAll("\n", "\r\n")}` });
    expect(["a.json", "b.json"].map((name) => check(`${name} --key openssl.pub`).status)).toEqual([0, 0]);
  });

  it("goes on after a failure, with a JSON line for each model", () => {
    const { status, stdout } = workspace().tamecert("certify siren.onnx digits.onnx --unsigned --json");
    const lines = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines).toMatchObject([
      { ok: false, model: "siren.onnx" },
      { ok: true, model: "digits.onnx" },
    ]);
    expect(status).toBe(1);
  });

  it("certifies the SIREN once its ranges are declared, as a condition", () => {
    const { tamecert, check } = workspace();
    expect(tamecert("certify siren.onnx --unsigned")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--range"),
    });
    const ranges = "--range input=-1:1 --range *.weight=-2:2 --range *.bias=-2:2";
    expect(JSON.parse(tamecert(`certify siren.onnx --unsigned --json ${ranges}`).stdout).structure).toBe("R_an");
    expect(check("siren.onnx.tamecert.json --no-signature").stdout).toContain("--allow range");
    expect(check("siren.onnx.tamecert.json --no-signature --allow range").status).toBe(0);
  });

  it("fails if fewer parameters are counted than expected", () => {
    const { tamecert } = workspace();
    expect(
      ["2,778", "2779"].map((n) => tamecert(`certify digits.onnx --unsigned --expect-parameters ${n}`).status),
    ).toEqual([0, 1]);
  });

  it.each([
    ["a missing model", "nowhere.onnx --key release.key", "no such file"],
    ["an empty model", "empty --key release.key", "is empty"],
    ["a truncated model", "cut.onnx --key release.key", "truncated"],
    ["a public key", "digits.onnx --key release.pub", "it is a public key"],
    ["an RSA key", "digits.onnx --key rsa.key", "of type rsa"],
    ["a model for a key", "digits.onnx --key siren.onnx", "not PEM"],
    ["no key", "digits.onnx", "--unsigned"],
    ["ε of 1", "digits.onnx --unsigned --epsilon 1", "strictly between 0 and 1"],
    ["ε of 0", "digits.onnx --unsigned --epsilon 0", "strictly between 0 and 1"],
    ["ε with a comma", "digits.onnx --unsigned --epsilon 0,05", "such as 0.05"],
    ["an unknown dimension", "digits.onnx --unsigned --dim btach=1", 'Did you mean "batch"'],
    ["an idle glob", "digits.onnx --unsigned --frozen nothing*", "matches nothing"],
    ["a range that leaves out the weights", "digits.onnx --unsigned --range *=0:0.001", "outside its declared range"],
    ["an unknown flag", "digits.onnx --unsigned --epsilom 0.1", "--epsilon"],
    ["writing over the model", "digits.onnx --unsigned --out digits.onnx", "would overwrite"],
    ["writing over the key", "digits.onnx --key release.key --out release.key", "would overwrite"],
    ["a dash to write to", "digits.onnx --unsigned --out -", "a file's name"],
    ["a range with its ends swapped", "digits.onnx --unsigned --range input=1:0", "low end first"],
    ["a folder of other models", ". --unsigned", "name the model's file"],
    ["a name that no subject may have", "a\\b.onnx --unsigned", "Rename it"],
    ["an input to train", "digits.onnx --unsigned --trainable input", "apply to. `tamecert inspect`"],
    ["a missing folder to write in", "digits.onnx --unsigned --out no/such.json", "Can't write"],
  ])("answers %s with one message, exit 2 and no file", (_, words, cause) => {
    const { tamecert, at, folder } = withKey();
    writeFileSync(at("empty"), "");
    writeFileSync(at("a\\b.onnx"), readFileSync(at("digits.onnx")));
    writeFileSync(at("cut.onnx"), readFileSync(at("digits.onnx")).subarray(0, 5000));
    writeFileSync(
      at("rsa.key"),
      generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs8", format: "pem" }),
    );
    const before = readdirSync(folder);
    const { status, stdout, stderr } = tamecert(`certify ${words}`);
    expect({ status, stdout, lines: stderr.trim().split("\n") }).toEqual({
      status: 2,
      stdout: "",
      lines: [expect.stringContaining(cause)],
    });
    expect(readdirSync(folder)).toEqual(before);
  });
});

describe("sign and export", () => {
  it("add one signature a key, and keep them in the envelope", () => {
    const { tamecert, check, at } = withKey();
    tamecert("keygen second");
    tamecert("certify digits.onnx --unsigned --out c.json");
    for (const key of ["release", "second", "release"]) tamecert(`sign c.json --key ${key}.key`);
    expect(JSON.parse(readFileSync(at("c.json"), "utf8")).signatures).toHaveLength(2);
    tamecert("export c.json --format dsse --out envelope.json");
    expect(["release", "second"].map((key) => check(`envelope.json --key ${key}.pub`).status)).toEqual([0, 0]);
  });

  it("leave an envelope an envelope, and take a dash for standard output", () => {
    const { tamecert, check, at } = withKey();
    tamecert("certify digits.onnx --unsigned --out c.json");
    writeFileSync(at("envelope.json"), tamecert("export c.json --out -").stdout);
    tamecert("sign envelope.json --key release.key");
    expect(JSON.parse(readFileSync(at("envelope.json"), "utf8"))).toHaveProperty("payloadType");
    expect(check("envelope.json --key release.pub").status).toBe(0);
  });

  it("sign nothing false", () => {
    const { tamecert, at } = withKey();
    tamecert("certify digits.onnx --unsigned --out c.json");
    const forged = readFileSync(at("c.json"), "utf8").replace('"94393"', '"94392"');
    writeFileSync(at("c.json"), forged);
    expect(tamecert("sign c.json --key release.key").status).toBe(1);
    expect(readFileSync(at("c.json"), "utf8")).toBe(forged);
  });
});

it("keygen doesn't double an ending, or make keys with no name", () => {
  const { tamecert, folder } = workspace();
  expect(["release.key", "./"].map((name) => tamecert(`keygen ${name}`).status)).toEqual([0, 2]);
  expect(readdirSync(folder).filter((name) => !name.endsWith(".onnx"))).toEqual(["release.key", "release.pub"]);
});

it.runIf(existsSync("/dev/full"))("says so when standard output can't be written", () => {
  const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
  const words = [join(root, "dist/tamecert.mjs"), "gates"];
  expect(spawnSync(process.execPath, words, { stdio, encoding: "utf8" })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("the disk is full"),
  });
});

it("run reads its inputs from a pipe", () => {
  const input = JSON.stringify({ input: { shape: [1, 64], data: Array(64).fill(0) } });
  const { stdout } = workspace().tamecert("run digits.onnx --inputs -", { input });
  expect(JSON.parse(stdout).logits.shape).toEqual([1, 10]);
});

it("inspect lists each stored tensor with its role", () => {
  const { stdout } = workspace().tamecert("inspect digits.onnx --frozen 0.*");
  expect(stdout).toMatch(/0\.weight +float32 +\[32, 64\] +2,048 +frozen +--frozen names it/);
  expect(stdout).toMatch(/counted +698 scalars in 4 tensors/);
});

it.each(["keygen", "inspect", "certify", "sign", "verify", "audit", "explain", "export", "run", "gates"])(
  "%s --help gives examples",
  (name) => {
    expect(workspace().tamecert(`${name} --help`)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Example"),
    });
  },
);
