import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { inputLimits } from "../../../checker/format/limits.js";
import * as values from "../../../checker/format/v1/values.js";
import { verify } from "../../../checker/index.js";
import { decodeBase64 } from "../../../checker/input/base64.js";
import { claims, edited, step, subjects } from "../../../scripts/vectors/sample.js";
import { checked, folderOf, outcome, refusal } from "../support.js";

const honest = JSON.stringify(edited());

describe("JSON", () => {
  it.each([
    ["nothing", "", "empty"],
    ["a list", "[".repeat(100_000), "not a JSON object"],
    ["a model", Buffer.from([8, 9, 18, 7, 255]), "not a JSON object"],
    ["UTF-16", Buffer.from(`\ufeff${honest}`, "utf16le"), "Save it as UTF-8"],
    ["bad UTF-8", Buffer.from(honest.replace("example", "exampl\xe9"), "latin1"), "UTF-8"],
    ["a bad escape", honest.replace("example", "\\x"), "valid JSON"],
    ["numbers without commas", `{"statement":[${"1 ".repeat(100)}]}`, "valid JSON"],
    ["NaN", honest.replace("[2,1]", "[NaN,1]"), "valid JSON"],
    ["another file's JSON", '{"eps": 1e-5, "eps": 2}', "neither"],
  ])("%s is unreadable", async (_, content, words) => {
    expect(await checked(content)).toMatchObject(refusal("unreadable", words));
  });

  it.each(["2.0", "0.2e1", "20E-1"])("reads %s as 2, so the signature holds", async (spelling) => {
    expect(outcome(await checked(honest.replace("[2,1]", `[${spelling},1]`)))).toBe("valid");
  });

  it.each(["2.5", "1.99999999999999999999", "9007199254740993", "1e400", "1e-400", "-0"])(
    "rejects the number %s",
    async (spelling) => {
      expect(await checked(honest.replace("[2,1]", `[${spelling},1]`))).toMatchObject(refusal("proof", spelling));
    },
  );

  it("rejects __proto__, however it is spelled", async () => {
    expect(await checked(honest.replace('"batch":1', '"\\u005f_proto__":1'))).toMatchObject(
      refusal("proof", "__proto__"),
    );
  });

  it("takes no punctuation inside a string for JSON's", async () => {
    const label = `\\"${"{[".repeat(40)}"id":1.5,"id":\\`;
    expect(outcome(await checked(edited(step("w", { label }))))).toBe("valid");
  });
});

describe("limits", () => {
  const around = (statement) => `{"signatures":[],"statement":${statement}}`;
  const keys = Array.from({ length: inputLimits.keysInObject + 1 }, (_, index) => `"k${index}":0`);
  const long = "9".repeat(inputLimits.digits + 1);

  it.each([
    ["bytes", () => Buffer.alloc(inputLimits.bytes + 1, "{")],
    ["levels of nesting", () => around("[".repeat(2_000_000))],
    ["JSON values", () => around(`[${"{},".repeat(inputLimits.values / 2)}{}]`)],
    ["keys in one object", () => around(`{${keys}}`)],
    ["characters in a number", () => around(long)],
    ["characters in a number", () => edited(claims({ bits: long }))],
    ["for an exponent", () => edited(claims({ delta: "1e-999999999" }))],
    ["characters", () => edited(step("w", { label: "a".repeat(inputLimits.text + 1) }))],
    ["characters in a string", () => around(`["${"a".repeat(7 * inputLimits.text)}"]`)],
    ["entries", () => ({ ...edited(), signatures: Array(inputLimits.signatures + 1).fill({ keyid: "", sig: "" }) })],
  ])("on %s", async (words, certificate) => {
    expect(await checked(certificate())).toMatchObject(refusal("limit", words));
  });

  it("come before the signature, and the signature before the proof", async () => {
    const unsigned = async (change) => checked({ ...edited(change), signatures: [] });
    expect(await unsigned(step("w", { shape: Array(33).fill(1) }))).toMatchObject(refusal("limit", "rank"));
    expect(await unsigned(claims({ bits: "1" }))).toMatchObject(refusal("signature"));
  });
});

it.each(["base64", "base64url"])("decodes %s of several chunks", (encoding) => {
  const bytes = Buffer.from(Array.from({ length: 100_001 }, (_, index) => (index * 251) % 257));
  expect(bytes.equals(decodeBase64(bytes.toString(encoding)))).toBe(true);
});

describe("the syntax of values", () => {
  const codecs = { ...values };

  it.each([
    ["count", ["0", "90"], ["", "01", "-1", "1.0", "1e3", " 1", "1\n", "0x1", 1]],
    ["integer", ["0", "-7"], ["-0", "+1", "-01"]],
    ["decimal", ["0", "0.050", "5e-2", "1e+21"], [".5", "5.", "-1", "1E3", "00.1", "1/2"]],
    ["rational", ["-0.5", "-1/3", "0/7"], ["1/0", "1/-2", "0.5/2", "--1"]],
    [
      "literal",
      ["0.1", "-3", "1e-12", "1e+21"],
      ["-0", "1.0", "1e21", "0.10000000000000001", "NaN", "Infinity", "inf", ""],
    ],
    [
      "range",
      ["[0, 1]", "(-inf, inf)", "(0, 1e-12]"],
      ["[0,1]", "[-inf, 0]", "[0, inf]", "(inf, inf)", "(0, -inf)", "[0, 1.0]"],
    ],
    ["type", ["float4", "uint64", "bool", "choice:10"], ["float", "int3", "choice:0", "choice:01", "constructor"]],
    ["reference", ["s-1_a", "a:2"], ["", "a:0", "a:01", "a b", "a:1:1"]],
    ["shape", [[], [1, 2]], [[0], [-1], ["1"], 1, null]],
    ["fileName", ["a", "base/a..b", ".a"], ["", "/a", "a/", "a//b", "./a", "a/../b", "..\\a", "C:/a", "a\0"]],
  ])("%s", (name, good, bad) => {
    for (const value of good) expect(codecs[name](value)).toBe(value);
    for (const value of bad) expect(() => codecs[name](value), String(value)).toThrow();
  });
});

describe("the statement", () => {
  function* objectsIn(value, path) {
    if (typeof value !== "object" || value === null) return;
    if (!Array.isArray(value)) yield [value, path];
    for (const [key, inner] of Object.entries(value)) {
      yield* objectsIn(inner, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`);
    }
  }
  const unsigned = async (certificate) => outcome(await verify(certificate, { noSignature: true }));

  it("has no object that takes an unknown field, or does without a required one", async () => {
    const certificate = JSON.parse(honest);
    for (const [object, path] of objectsIn(certificate.statement, "statement")) {
      if (path.endsWith(".dims")) continue;
      object.toString = 1;
      expect(await unsigned(certificate)).toBe(`proof ${path}`);
      delete object.toString;
      for (const [key, value] of Object.entries(object).filter(([name]) => name !== "axes" && name !== "conclusions")) {
        delete object[key];
        expect(await unsigned(certificate)).toBe(`proof ${path}.${key}`);
        object[key] = value;
      }
    }
  });

  it("names each subject once", async () => {
    const twice = edited(subjects({ a: "" }), ({ subject }) => subject.push(subject[0]));
    expect(await checked(twice)).toMatchObject(refusal("proof", "distinct names"));
  });
});

describe("verify", () => {
  it("says why a path can't be read", async () => {
    const folder = folderOf();
    expect(await verify(folder, { noSignature: true })).toMatchObject(refusal("unreadable", "it is a folder"));
    expect(await verify(join(folder, "x"), { noSignature: true })).toMatchObject(refusal("unreadable", "no such file"));
  });

  it("blames the input, never itself, whatever it is given", async () => {
    const option = fc.constantFrom("keys", "allow", "epsilon", "dims", "model", "base", "ignore");
    const junk = fc.anything({ withBigInt: true, maxDepth: 2 });
    const property = fc.asyncProperty(junk, option, async (value, name) => {
      expect(outcome(await verify(value, { noSignature: true }))).toMatch(/^unreadable/);
      expect(outcome(await verify(Buffer.from(honest), { noSignature: true, [name]: value }))).not.toMatch(/internal/);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
    expect(await verify(edited())).toMatchObject(refusal("usage", "`keys`"));
  });
});
