import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { runCheck } from "../../../checker/node/index.js";
import { buildChecker } from "../../../scripts/build-checker.js";
import { edited, MODEL, narrowedInput, signer, stranger, subjects } from "../../../scripts/vectors/sample.js";
import { root } from "../../support/shared.js";
import { folderOf, refusal } from "../support.js";

const large = Buffer.alloc(2 ** 25, "large");
const folder = folderOf({
  "c.json": JSON.stringify(edited()),
  "ranged.json": JSON.stringify(edited(narrowedInput)),
  "large.json": JSON.stringify(edited(subjects({ large }))),
  "a.pub": signer.pem,
  "b.pub": stranger.pem,
  "a.key": signer.privateKey.export({ type: "pkcs8", format: "pem" }),
  "model.txt": MODEL,
  large,
});
const built = (name) => readFileSync(join(folder, name), "utf8");
const run = (words) =>
  spawnSync(process.execPath, ["tamecert-check.mjs", ...words.split(" ")], { cwd: folder, encoding: "utf8" });

beforeAll(() => buildChecker(folder));

describe("the one built file, far from any node_modules", () => {
  it("says which of the four questions were checked", () => {
    const { status, stdout, stderr } = run("c.json --key a.pub --model model.txt");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toMatch(
      /^VALID.*yes +Did this key.*yes +Do the claims.*yes +Is it about.*NOT CHECKED +Is the program/s,
    );
    expect(run("c.json --no-signature").stdout.match(/NOT CHECKED/g)).toHaveLength(3);
  });

  it.each([
    "c.json --key b.pub --key a.pub",
    "c.json --key b.pub a.pub",
    "--key=a.pub c.json --dim batch=1 --epsilon 0.05 --delta 0.1",
    "ranged.json --key a.pub --allow frozen,range",
    "large.json --key a.pub --model large",
  ])("accepts %s", (words) => {
    const { status, stdout } = run(`${words} --json`);
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { ok: true, keyid: signer.keyid }]);
  });

  it.each([
    ["c.json --key b.pub", 1, "signature", "not signed by"],
    ["c.json --key a.pub --model a.pub", 1, "digest", '"a.pub" is not the certified main file "model.txt"'],
    ["c.json --key a.key", 2, "unreadable", "a.key: An Ed25519 public key"],
    ["large --key a.pub", 2, "unreadable", "not a certificate"],
    ["c.json", 2, "usage", "--no-signature"],
    ["--no-signature", 2, "usage", "Name the certificate"],
    ["c.json model.txt --key a.pub", 2, "usage", "put --model before it"],
    ["c.json --kye a.pub", 2, "usage", "no flag --kye"],
    ["c.json --key", 2, "usage", "needs a value"],
    ["c.json --key a.pub --model=", 2, "usage", "needs a value"],
    ["c.json --no-signature=false", 2, "usage", "takes no value"],
    ["c.json --key a.pub --model large --model model.txt", 2, "usage", "twice"],
    ["c.json --key a.pub --dim batch", 2, "usage", "NAME=N"],
  ])("refuses %s with status %i", (words, expected, code, message) => {
    const { status, stdout, stderr } = run(`${words} --json`);
    expect([status, JSON.parse(stdout), stderr]).toMatchObject([expected, refusal(code, message), ""]);
  });

  it("prints a rejection as its result, and wrong usage as an error", () => {
    expect(run("c.json --key b.pub")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^REJECTED/),
      stderr: "",
    });
    expect(run("c.json")).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/^[^\n]+\n$/) });
    expect(run("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("Examples:") });
  });
});

describe("the build", () => {
  it("is executable, and holds only the checker, the rules and two libraries", () => {
    expect(statSync(join(folder, "tamecert-check.mjs")).mode & 0o111).toBe(0o111);
    const sources = built("tamecert-check.mjs").match(/(?<=^\/\/ )(node_modules\/)?[\w@.-]+(?=\/\S+$)/gm);
    const expected = ["checker", "rules", "node_modules/tweetnacl", "node_modules/canonicalize"];
    expect(new Set(sources)).toEqual(new Set(expected));
  });

  it("gives the same bytes from a checkout elsewhere", () => {
    const copy = folderOf();
    for (const name of ["checker", "rules", "scripts", "package.json", "tsconfig.json"]) {
      cpSync(join(root, name), join(copy, name), { recursive: true });
    }
    symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
    const script = 'await (await import("./scripts/build-checker.ts")).buildChecker("out")';
    execFileSync(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], { cwd: copy });
    for (const name of ["tamecert-check.mjs", "tamecert-check.html"]) {
      expect(readFileSync(join(copy, "out", name), "utf8") === built(name), name).toBe(true);
    }
  });
});

describe("with an audit", () => {
  afterEach(() => vi.restoreAllMocks());
  const model = ["--model", join(folder, "model.txt")];

  async function audited(flags, audit) {
    const log = vi.spyOn(console, "log").mockImplementation(() => {});
    const status = await runCheck([join(folder, "c.json"), "--no-signature", ...flags], {
      name: "tamecert audit",
      audit,
    });
    const printed = log.mock.lastCall[0];
    return [status, flags.includes("--json") ? JSON.parse(printed) : printed];
  }

  it("adds its notes and fields, and answers the fourth question", async () => {
    const audit = async () => ({ imported: true, recounted: [], notes: ["No overrides."], fields: { overrides: 0 } });
    expect(await audited([...model, "--json"], audit)).toMatchObject([0, { overrides: 0, checked: { import: true } }]);
    expect((await audited(model, audit))[1]).toMatch(/yes +Is the program.*No overrides\./s);
    expect(await audited(["--json"], audit)).toMatchObject([2, refusal("usage", "--model")]);
  });

  it.each([
    ["import", 1],
    ["version", 2],
  ])("gives the code %s the status %i", async (code, status) => {
    const audit = async () => ({ ok: false, errors: [{ code, message: "", at: "" }] });
    expect(await audited([...model, "--json"], audit)).toMatchObject([status, refusal(code)]);
  });

  it("never passes when it throws", async () => {
    expect(await audited([...model, "--json"], () => Promise.reject(new Error("oops")))).toMatchObject([
      3,
      refusal("internal"),
    ]);
  });
});
