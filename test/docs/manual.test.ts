/** Runs every command of the README and the manual, as a reader would after the demo. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import manifest from "../../package.json";
import { fixture } from "../import/huggingface/support.js";
import { saved } from "../support/rows.js";
import { root } from "../support/shared.js";

const read = (page) => readFileSync(join(root, page), "utf8");
const pagesIn = (folder) =>
  readdirSync(join(root, folder)).flatMap((name) => (name.endsWith(".md") ? `${folder}/${name}` : []));
const MANUAL = ["README.md", ...pagesIn("docs")];
const blocksOf = (page) =>
  [...read(page).matchAll(/(?:`([\w.-]+)`:\n\n)?```(sh|js|json)\n(.*?)```/gs)].map(([, name, language, text]) => ({
    name,
    language,
    text,
  }));
const words = (text) => text.replace(/\s+/g, " ").trim();

/** A stand-in for a clone after `npm ci` and `npm link`. scripts/check-install.sh does the real install. */
const clone = saved({});
for (const name of ["dist", "examples", "node_modules", "scripts"]) symlinkSync(join(root, name), clone(name));
writeFileSync(clone("package.json"), JSON.stringify(manifest));
mkdirSync(clone("bin"));
symlinkSync(join(root, manifest.bin.tamecert), clone("bin/tamecert"));

function run(commands, cwd) {
  const env = { ...process.env, PATH: [clone("bin"), process.env.PATH].join(delimiter) };
  return execFileSync("bash", ["-ec", commands], { cwd, env, encoding: "utf8", stdio: "pipe" });
}

const [demoCommand, byHand, testCommand, ...others] = blocksOf("README.md").map(({ text }) => text);
const demo = run(demoCommand.replace("npm ci && ", ""), clone());

function addLanguageModels(folder) {
  const logs = join(root, "test/data/fixtures/logs");
  const log = gunzipSync(
    readFileSync(
      join(
        logs,
        readdirSync(logs).find((name) => name.startsWith("samples_sums_choice")),
      ),
    ),
  );
  for (const name of ["new", "old"]) {
    cpSync(fixture("llama"), join(folder, `${name}-model`), { recursive: true });
    for (const whose of ["", "my-"]) writeFileSync(join(folder, `${whose}${name}-log.jsonl`), log);
  }
}

/** Each page starts from a demo of its own. A JSON block is saved under the name before it. */
function follow(page) {
  const folder = clone(page.replace(/\W/g, "-"));
  cpSync(clone("demo"), folder, { recursive: true });
  if (page.includes("language")) addLanguageModels(folder);
  const printed = blocksOf(page).map(({ name = "example.mjs", language, text }) => {
    if (language !== "sh") writeFileSync(join(folder, name), text);
    return language === "json" ? "" : run(language === "js" ? `node ${name}` : text, folder);
  });
  return printed.join("");
}

describe("the README", () => {
  it("quotes the demo's verdict", () => {
    expect(words(demo)).toContain(words(/```text\n(.*?)```/s.exec(read("README.md"))[1]));
    expect(demo).toMatch(/^VALID/m);
  });

  it("has commands that verify and audit, and none but these and the tests", () => {
    expect(run(byHand, clone()).match(/^VALID/gm)).toHaveLength(2);
    expect([testCommand, ...others]).toEqual(["npm ci && npm test\n"]);
  });
});

it.each([
  ["auditing", /^VALID.*^VALID.*^VALID/ms],
  ["automation", /^VALID.*south/ms],
  ["champion", /2 goals are met.*no worse/is],
  ["classifiers", /185 cases.*goals are met/s],
  [
    "definability",
    new RegExp(
      /digits\.onnx`\) \| (.*) \|/
        .exec(read("docs/definability.md"))[1]
        .split(" | ")
        .map((figure) => `(?=.*${figure})`)
        .join(""),
      "s",
    ),
  ],
  ["language-models", /^VALID.*^VALID/ms],
  ["training-data", /^VALID.*^VALID/ms],
])("docs/%s.md can be followed", (name, expected) => expect(follow(`docs/${name}.md`)).toMatch(expected));

it("no other page of the manual has a command to run", () => {
  expect(MANUAL.filter((page) => blocksOf(page).some(({ language }) => language !== "json"))).toHaveLength(8);
});

it("the manual has at most 10,000 words", () => {
  expect(words(MANUAL.map(read).join(" ")).split(" ").length).toBeLessThanOrEqual(10_000);
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it.each([...MANUAL, "CHANGELOG.md", ...pagesIn("docs/reference")])("every link in %s leads somewhere", (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
