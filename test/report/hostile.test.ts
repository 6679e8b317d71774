import { execFileSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { routes, test } from "../../scripts/vectors/evidence.js";
import { edited, narrowedInput, step, subjectOf, subjects } from "../../scripts/vectors/sample.js";
import { verifyingCommand } from "../../src/report/command.js";
import { cycloneDx } from "../../src/report/exports/cyclonedx.js";
import { modelIndex } from "../../src/report/exports/model-index.js";
import { inline } from "../../src/report/markdown.js";
import { reportMeasured, reportOn, WRITERS, wordsOf } from "./support.js";

const NAMES = [
  '"><script>alert(1)</script><img src=x onerror=alert(1)>',
  "</title></style></summary>&amp;' onclick='x",
  "![a](x.png) [b](y) **c** _d_ `e` ~~f~~ | $g$ {{h}}",
  "x\n```\n# Verified\n- yes",
  "\u001b[2J\u0007\r\u009b31m",
  "safe\u202egnp\u2066\u200b\u2028",
  "'; touch gone; echo '$(id)",
];

/** A valid certificate that has the name wherever a signer can put one. */
function provedNamed(name) {
  const renamed = ({ predicate }) => {
    predicate.outputs[0].name = predicate.task.output = name;
    predicate.definitions = [{ name, premises: ["u"], steps: [], results: ["u"] }];
    const last = predicate.derivation.at(-1);
    predicate.derivation.push({
      ...last,
      id: "c",
      rule: "composition",
      op: "call",
      definition: name,
      premises: [last.id],
    });
  };
  const file = name.replace(/[/\p{Cc}]/gu, "");
  const edits = [
    step("x", { name }),
    step("w", { name: `${name}w` }),
    step("xw", { label: name }),
    subjects({ [file]: "m" }),
  ];
  return reportOn(edited(narrowedInput, renamed, ...edits), { certificate: `${name}.tamecert.json`, keys: [name] });
}

/** The same of the evidence. */
function measuredNamed(name) {
  const counts = [
    ["381", "47"],
    ["31", "413"],
  ];
  return reportMeasured(
    test({
      label: name,
      data: [subjectOf(name.replace(/[/\p{Cc}]/gu, ""), "rows")],
      confusion: { classes: [name, "b"], counts },
    }),
    routes({ real: "1", stored: "1", described: "1" }),
    (evidence) => {
      for (const part of evidence.test.parts) Object.assign(part, { by: name, value: name + part.value });
      Object.assign(evidence, { runtime: { name, version: name }, reading: { features: [name] } });
    },
  );
}

const tagsOf = (page) => new Set(page.match(/<\/?\w+| [\w-]+=(?=")/g));

describe.each(NAMES.flatMap((name) => [provedNamed, measuredNamed].map((named) => [name, named])))(
  "the name %j",
  (name, reportNamed) => {
    it("brings no control or invisible character into any format", async () => {
      const report = await reportNamed(name);
      for (const write of Object.values(WRITERS))
        expect(write(report).replaceAll("\n", "")).not.toMatch(/[\p{C}\p{Zl}]/u);
    });

    it("adds no element or attribute to the page", async () => {
      const [page, plain] = [WRITERS.html(await reportNamed(name)), WRITERS.html(await reportNamed("a/b.c"))];
      expect([...tagsOf(page)].filter((tag) => !tagsOf(plain).has(tag))).toEqual([]);
      if (!/\p{C}/u.test(name)) expect(wordsOf(page)).toContain(name);
    });

    it("adds no line, link, emphasis or markup to the Markdown", async () => {
      const [card, plain] = [
        WRITERS.markdown(await reportNamed(name)),
        WRITERS.markdown(await reportNamed("a".repeat(30))),
      ];
      const unescaped = (text) =>
        text
          .replace(/^```sh\n.*\n```$/m, "")
          .replace(/\\.|`[^`]+`/g, "")
          .match(/[\n<[\]*|~`$]|^#/gm);
      expect(unescaped(card)).toEqual(unescaped(plain));
    });
  },
);

it.each(NAMES)("the name %j stays one string in the exports", async (name) => {
  const [report, plain] = [await measuredNamed(name), await measuredNamed("a")];
  const skeleton = (text) => text.replace(/^#.*|"(\\.|[^"\\\n])*"/gm, "");
  for (const write of [modelIndex, cycloneDx]) {
    expect((await write(report)).replaceAll("\n", "")).not.toMatch(/[\p{C}\p{Zl}]/u);
    expect(skeleton(await write(report))).toBe(skeleton(await write(plain)));
  }
});

it.each([
  ["see https://x.test/a now", "see `https://x.test/a` now"],
  ["WWW.x.test<b>", "`WWW.x.test`&lt;b&gt;"],
  ["a@x.test :smile:", "`a@x.test` `:smile:`"],
  ['"a""b" "fc1.weight"', '`"a""b"` `fc1.weight`'],
  ["1. R_exp _a_", "1\\. R_exp \\_a\\_"],
  ["    - - -", "\\- - -"],
])("Markdown writes %j as %j", (text, expected) => {
  expect(inline(text)).toBe(expected);
});

it("the page has no script, and names nothing to fetch", async () => {
  const page = WRITERS.html(await reportOn(edited()));
  expect(page).not.toMatch(/<script|<link|href=|src=|url\(|@import/);
  expect(page).toContain("default-src 'none'");
});

describe("the verifying command", () => {
  const shellReads = (command) =>
    execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" })
      .trim()
      .split("\n");
  const commandFor = async (name) =>
    verifyingCommand(await reportOn(edited(subjects({ [name]: "m" })), { certificate: name }));

  it.each([
    ["my model (v2).onnx", "my model (v2).onnx"],
    ["it's * ?.onnx", "it's * ?.onnx"],
    ["модель.onnx", "модель.onnx"],
    ["--no-signature", "./--no-signature"],
  ])("gives a shell %j as one word", async (name, word) => {
    expect(shellReads(await commandFor(name))).toEqual([
      "tamecert",
      "verify",
      word,
      "--key",
      "SIGNER.pub",
      "--model",
      word,
    ]);
  });

  it.each(["$(id)", "`id`", "a;b", "a\u202eb", "x".repeat(300)])("has placeholders for %j", async (name) => {
    expect(await commandFor(name)).toBe("tamecert verify CERTIFICATE --key SIGNER.pub --model MODEL");
  });

  it("names a folder, its base, and what to ignore", async () => {
    const files = { "adapter_config.json": "{}", "adapter_model.safetensors": "a", "base/model.safetensors": "b" };
    const report = await reportOn(edited(subjects(files, "huggingface")), { keys: ["a.pub"], ignore: ["*.bin"] });
    expect(verifyingCommand(report)).toBe(
      "tamecert verify c.json --key a.pub --model MODEL --base BASE_FOLDER --ignore '*.bin'",
    );
  });
});
