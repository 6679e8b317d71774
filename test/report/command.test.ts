import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { edited, MODEL, narrowedInput, signer, stranger } from "../../scripts/vectors/sample.js";
import { workspace } from "../support/cli.js";
import { root } from "../support/shared.js";
import { wordsOf } from "./support.js";

function released() {
  const place = workspace();
  const files = {
    "c.json": JSON.stringify(edited(narrowedInput)),
    "model.txt": MODEL,
    "a.pub": signer.pem,
    "b.pub": stranger.pem,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(place.at(name), content);
  return place;
}

describe("tamecert explain", () => {
  it("needs no key and no --allow, and says what it left unchecked", () => {
    const { tamecert } = released();
    const { status, stdout, stderr } = tamecert("explain c.json");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(wordsOf(stdout)).toMatch(
      /signature and the model's files were not checked.*stays within \[0, 1\].*Derivation/,
    );
    expect(wordsOf(tamecert("explain c.json --model model.txt").stdout)).toContain("but the signature was not checked");
  });

  it("writes a model card whose command verifies", () => {
    const { tamecert } = released();
    const card = tamecert("explain c.json --format markdown --key b.pub --key a.pub --model model.txt").stdout;
    expect(card).not.toContain("The proof was replayed, but");
    const [, command] = /```sh\ntamecert (.*)\n```/.exec(card);
    expect(command).toBe("verify c.json --key b.pub --key a.pub --model model.txt --allow range");
    expect(tamecert(command).status).toBe(0);
  });

  it("takes the format from --out, unless it is given", () => {
    const { tamecert, at } = released();
    const written = (flags, name) =>
      tamecert(`explain c.json ${flags} --out ${name}`) && readFileSync(at(name), "utf8");
    expect(written("", "r.html")).toMatch(/^<!doctype html>/);
    expect(written("", "r.md")).toMatch(/^## /);
    expect(written("--format text", "text.html")).toMatch(/^Certificate for/);
  });

  it.each([
    ["c.json --key b.pub", 1, "[signature]"],
    ["c.json --model a.pub", 1, "[digest]"],
    ["c.json --allow frozen", 1, "--allow range"],
    [`${root}/certificates/vectors/reject/dimension-one-less.json`, 1, "H(K + 1)"],
    ["missing.json", 2, "no such file"],
    ["c.json --format pdf", 2, "text, markdown, html"],
    ["c.json --key a.pub --no-signature", 2, "not both"],
  ])("writes nothing for %s", (words, status, cause) => {
    const { tamecert, at } = released();
    expect(tamecert(`explain ${words} --out r.html`)).toEqual({
      status,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
    expect(existsSync(at("r.html"))).toBe(false);
  });

  it("never overwrites the certificate or a file that it is about", () => {
    const { tamecert, at } = released();
    for (const words of ["--out c.json", "--out model.txt"]) expect(tamecert(`explain c.json ${words}`).status).toBe(2);
    expect(readFileSync(at("model.txt"), "utf8")).toBe(MODEL);
  });
});
