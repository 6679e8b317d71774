import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { decodeStatement } from "../../../checker/format/statement.js";
import { verify } from "../../../checker/index.js";
import intervals from "../../../rules/intervals.json";
import metrics from "../../../rules/metrics.json";
import { root } from "../../support/shared.js";
import { fieldsOf, withField } from "../fields.js";

const path = (name) => join(root, "certificates/vectors-v3", name);
const parsed = (name) => JSON.parse(readFileSync(path(name), "utf8"));
const manifest = parsed("manifest.json");
const files = manifest.vectors.map(({ file }) => file);

describe("version 3's test vectors", () => {
  it.each(manifest.vectors)("$file", async ({ file, valid, code, at, allow }) => {
    const verdict = await verify(path(file), { keys: [path(manifest.key)], allow, model: path("model.txt") });
    expect(verdict).toMatchObject(valid ? { ok: true } : { ok: false, errors: [{ code, ...(at && { at }) }] });
  });

  it("are all in the manifest", () => {
    const found = ["accept", "reject"].flatMap((kind) => readdirSync(path(kind)).map((name) => `${kind}/${name}`));
    expect(files.toSorted()).toEqual(found.sort());
  });

  it.each(Object.keys(intervals))("reject each end of the rule %s, for that rule", async (rule) => {
    expect(files).toContain(`accept/rule-${rule}.json`);
    for (const end of ["lower", "upper"]) {
      const { errors } = await verify(path(`reject/rule-${rule}-${end}.json`), { noSignature: true });
      expect(errors[0].message).toContain(`the rule ${rule} `);
    }
  });
});

describe("version 3's JSON Schema", () => {
  const schema = parsed("../certificate-v3.schema.json");
  const validate = new Ajv({ strictTuples: false }).compile(schema);

  it.each(files.filter((file) => file.startsWith("accept")))("admits %s", (name) => {
    expect(validate(parsed(name)) ? [] : validate.errors).toEqual([]);
  });

  function decodes({ statement }) {
    try {
      return Boolean(decodeStatement(statement));
    } catch {
      return false;
    }
  }

  it.each([
    "release",
    "training-set",
    "curves",
    "graded",
    "rule-scale",
    "rule-ranking",
    "rule-calibration",
    "rule-unbounded",
  ])("agrees with the decoder on %s, whichever field is dropped, mistyped or added", (name) => {
    const certificate = parsed(`accept/${name}.json`);
    const disagreements = fieldsOf(certificate.statement.predicate.evidence, ["statement", "predicate", "evidence"])
      // Only the decoder knows that a confusion matrix is square.
      .filter(({ path }) => !path.includes("confusion"))
      .flatMap(({ path, value }) =>
        [undefined, true, ...(value?.constructor === Object ? [{ ...value, extra: 1 }] : [])]
          .map((other) => ({ path, other, changed: withField(certificate, path, other) }))
          .filter(({ changed }) => validate(changed) !== decodes(changed))
          .map(({ path, other }) => `${path.join(".")} = ${other}`),
      );
    expect(disagreements).toEqual([]);
  });

  it("names the metrics and the rules that rules/ has", () => {
    const words = Object.entries(metrics).flatMap(([name, { alias }]) => (alias ? [name, alias] : [name]));
    expect(schema.$defs.metric.properties.metric.enum).toEqual(words);
    expect(schema.$defs.end.properties.rule.enum).toEqual(Object.keys(intervals));
    const at = ["statement", "predicate", "evidence", "plan", "metrics", 0, "metric"];
    expect(words.filter((word) => !decodes(withField(parsed("accept/release.json"), at, word)))).toEqual([]);
  });

  it("has version 1's definitions unchanged, but for two steps and a condition", () => {
    const { statement, predicate, ...shared } = parsed("../certificate-v1.schema.json").$defs;
    const { step, claims, ...rest } = structuredClone(schema.$defs);
    step.oneOf = step.oneOf.filter(({ properties }) => !["series", "analytic"].includes(properties.op.const));
    expect(claims.properties.conditions.items.enum.pop()).toBe("analytic");
    expect({ step, claims, ...rest }).toMatchObject(shared);
  });
});
