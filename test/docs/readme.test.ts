import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, it } from "vitest";
import manifest from "../../package.json";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";

const read = (page) => readFileSync(join(root, page), "utf8");
const blocks = [...read("README.md").matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block);

/** A stand-in for a clone after `npm ci` and `npm link`. scripts/check-install.sh does the real install. */
function runInClone(commands) {
  const { folder, at } = workspace();
  for (const name of ["dist", "examples", "node_modules", "package.json", "scripts"])
    symlinkSync(join(root, name), at(name));
  mkdirSync(at("bin"));
  symlinkSync(join(root, manifest.bin.tamecert), at("bin/tamecert"));
  const env = { ...process.env, PATH: [at("bin"), process.env.PATH].join(delimiter) };
  return {
    at,
    printed: execFileSync("bash", ["-ec", commands], { cwd: folder, env, encoding: "utf8", stdio: "pipe" }),
  };
}

const words = (text) => text.replace(/\s+/g, " ").trim();

it("the README's commands give the verdict that it quotes, an audit and a report", () => {
  const { at, printed } = runInClone(blocks[0].replace("npm ci && ", "") + blocks[1]);
  const quoted = words(
    read("README.md")
      .match(/(?<=^> ).*/gm)
      .join(" "),
  );
  expect(quoted).toMatch(/at most [\d.]+%/);
  expect(words(printed)).toContain(quoted);
  expect(printed.match(/^VALID/gm)).toHaveLength(3);
  expect(readFileSync(at("demo/loans.html"), "utf8")).toContain(/[\d.]+%(?= of)/.exec(quoted)[0]);
});

it("the README's figures for the bundled model are what certify gives", () => {
  const { printed } = runInClone("tamecert certify examples/digits.onnx --unsigned --out digits.json");
  const figures = /digits\.onnx`\) \|(.*)\|/.exec(read("README.md"))[1].split("|");
  for (const figure of figures) expect(printed).toContain(figure.trim());
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it.each(["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)])(
  "every link in %s leads somewhere",
  (page) => {
    const links = [...read(page).matchAll(/\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)/g)];
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  },
);
