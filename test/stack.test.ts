import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { describe, expect, it } from "vitest";
import { root } from "./support/shared.js";

/** Each folder imports only from those before it. docs/development.md shows the same order. */
const STACKS = {
  checker: "base format options kernel input plan crypto files verdict text node browser index.ts".split(" "),
  src: `base options plan program interpreter layers weights model networks import hub derive data runtime measure metrics claims compress
    certificate audit pipeline library report cli index.ts`.split(/\s+/),
};

const sourcesIn = (top) =>
  readdirSync(join(root, top), { recursive: true })
    .map((name) => `${top}/${name.replaceAll("\\", "/")}`)
    .filter((name) => name.endsWith(".ts"));
const textOf = (file) => readFileSync(join(root, file), "utf8");

const files = Object.keys(STACKS).flatMap(sourcesIn);
const imports = files.flatMap((from) =>
  [...textOf(from).matchAll(/^(?:import|export) (type )?[^;"]*?from "([^"]+)"|\bimport\("([^"]+)"\)/gm)].map(
    ([, type, named, lazy]) => {
      const target = named ?? lazy;
      const to = target.startsWith(".") ? posix.join(from, "..", target).replace(/\.js$/, ".ts") : target;
      return { from, to, isType: type !== undefined };
    },
  ),
);
const breaking = (isBad) => imports.filter(isBad).map(({ from, to }) => `${from} -> ${to}`);

/** The groups of files that each reach all the others. */
function cyclesAlong(edges) {
  const next = new Map(files.map((file) => [file, edges.filter(({ from }) => from === file).map(({ to }) => to)]));
  const reach = new Map(
    files.map((file) => {
      const reached = new Set(next.get(file));
      for (const each of reached) for (const further of next.get(each) ?? []) reached.add(further);
      return [file, reached];
    }),
  );
  const groups = files.map((file) => files.filter((other) => reach.get(file).has(other) && reach.get(other).has(file)));
  return groups.filter((group, index) => group[0] === files[index]);
}

describe.each(Object.entries(STACKS))("%s/", (top, stack) => {
  const level = (file) => stack.indexOf(file.split("/")[1]);
  const isInside = (file) => file.startsWith(`${top}/`);

  it("holds only the folders of its stack, and its entry", () => {
    expect(sourcesIn(top).filter((file) => level(file) < 0)).toEqual([]);
  });

  it("imports only from folders earlier in the stack", () => {
    expect(breaking(({ from, to }) => isInside(from) && isInside(to) && level(to) > level(from))).toEqual([]);
  });

  it("is listed in that order in docs/development.md", () => {
    const listed = [...textOf("docs/development.md").matchAll(new RegExp(`^\\| \`${top}/(\\w+)/\``, "gm"))];
    const present = stack.filter((name) => !name.endsWith(".ts") && existsSync(join(root, top, name)));
    expect(listed.map(([, name]) => name)).toEqual(present);
  });
});

it("has no cycle of code, and none of types among more than four files", () => {
  expect(cyclesAlong(imports.filter(({ isType }) => !isType))).toEqual([]);
  expect(cyclesAlong(imports).filter((group) => group.length > 4)).toEqual([]);
});

it("gives the checker nothing of src/, and no package but its two", () => {
  const allowed = /^(checker\/|rules\/|node:|tweetnacl$|canonicalize$)/;
  expect(breaking(({ from, to }) => from.startsWith("checker/") && !allowed.test(to))).toEqual([]);
});

it("keeps Node out of all of the checker but checker/node/", () => {
  const isPortable = (file) => /^checker\/(?!node\/|index\.ts)/.test(file);
  expect(breaking(({ from, to }) => isPortable(from) && /^(node:|checker\/node\/)/.test(to))).toEqual([]);
});

it("lets src/ reach the checker only through an index.ts", () => {
  const isInner = (file) => file.startsWith("checker/") && !/^checker\/(\w+\/)?index\.ts$/.test(file);
  expect(breaking(({ from, to }) => from.startsWith("src/") && isInner(to))).toEqual([]);
});

it("keeps each format in its folder", () => {
  const formatOf = (file) => /^src\/import\/(\w+)\//.exec(file)?.[1];
  const named = files.filter((file) => formatOf(file) !== "huggingface" && textOf(file).includes('"huggingface"'));
  // Version 1 of the certificate's format gives that name a meaning, and the hub keeps its token in a folder so named.
  expect(named.toSorted()).toEqual(["checker/format/v1/layout.ts", "src/hub/settings.ts"]);
  expect(
    breaking(({ from, to }) => from.startsWith("src/networks/") && /^src\/(weights\/|base\/source)/.test(to)),
  ).toEqual([]);
});

it("spells a flag of ours only in a table of options or a terminal's front end", () => {
  const maySpell = /^(src\/(cli\/|report\/|options\/table)|checker\/(options\/table|node\/(arguments|command|help)))/;
  const spellsFlag = (line) => /(?<![\w-]|npm install )--[a-z]{2}/.test(line) && !/^\s*(\/\/|\/?\*)/.test(line);
  const lines = files.filter((file) => !maySpell.test(file)).flatMap((file) => textOf(file).split("\n"));
  expect(lines.filter(spellsFlag)).toEqual([]);
});
