import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { verify } from "../../../checker/index.js";
import { root } from "../../support/shared.js";

const folder = join(root, "certificates/models");
const keys = [readFileSync(join(folder, "signer.pub"), "utf8")];

it.each(readdirSync(folder).filter((name) => name.endsWith(".json")))(
  "still accepts %s, from format 1",
  async (name) => {
    const verdict = await verify(join(folder, name), { keys, allow: ["all"] });
    expect(verdict).toMatchObject({ ok: true, checked: { signature: true, proof: true } });
  },
);
