/** What must stay legible on a phone, and a file too large for memory. */
import assert from "node:assert/strict";
import { closeSync, openSync, truncateSync, writeSync } from "node:fs";
import { hashFiles } from "../../checker/node/index.js";
import { claims, edited, MODEL } from "../vectors/sample.js";
import { certificateFile, file, key } from "./files.js";
import type { Scenes } from "./visitor.js";

/** The numbers on the page that lie on more than one line. */
const BROKEN_NUMBERS = `(() => {
  const walker = document.createTreeWalker(document.getElementById("verdict"), NodeFilter.SHOW_TEXT);
  const broken = [];
  for (let node; (node = walker.nextNode()); ) {
    for (const { 0: number, index } of node.data.matchAll(/\\b\\d[\\d,.]*(e-?\\d+)?\\b/g)) {
      const range = document.createRange();
      range.setStart(node, index);
      range.setEnd(node, index + number.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(number);
    }
  }
  return broken;
})()`;

export const layout: Scenes = {
  async "REJECTED stays in sight with its reason, with every panel open"(visitor) {
    await visitor.drop(certificateFile(edited()), key, file("model.txt", MODEL.replace("5", "6")));
    await visitor.sees("rejected");
    assert.match(await visitor.text("#headline"), /^REJECTED: "model.txt" is not the certified file/);
    await visitor.photograph("rejected");
    await visitor.page.$$eval("details", (panels) => panels.map((panel) => panel.setAttribute("open", "")));
    for (const width of [320, 1200]) {
      await visitor.page.setViewport({ width, height: 568 });
      for (const id of ["form", "allow", "ignore"]) {
        await visitor.page.$eval(`#${id}`, (control) => control.scrollIntoView());
        const { top, bottom } = await visitor.page.$eval("#headline", (found) =>
          found.getBoundingClientRect().toJSON(),
        );
        assert(
          top >= 0 && bottom <= 568 && bottom - top < 568 / 4,
          `at ${width} px and #${id}, the headline is at ${top}`,
        );
      }
    }
  },

  async "no number breaks across lines"(visitor) {
    const samples = { real: "912345678901234", stages: [1], stored: "812345678901234" };
    await visitor.drop(certificateFile(edited(claims({ samples, delta: "1e-7" }))), key);
    await visitor.sees("valid vacuous", "812,345,678,901,234");
    for (let width = 320; width <= 400; width += 10) {
      await visitor.page.setViewport({ width, height: 700 });
      assert.deepEqual(await visitor.page.evaluate(BROKEN_NUMBERS), []);
    }
    await visitor.photograph("vacuous");
  },
};

/** The file is sparse, with a mark at its end: a reader whose offsets wrapped at 32 bits would miss it. */
export async function largeFile(gigabytes: number): Promise<Scenes> {
  const [path, size] = [file("large.onnx", ""), Math.round(gigabytes * 1e9)];
  truncateSync(path, size);
  const descriptor = openSync(path, "r+");
  writeSync(descriptor, "the end", size - 7);
  closeSync(descriptor);
  const [sha256] = await hashFiles([{ path, size }]);
  const subject = [{ name: "large.onnx", digest: { sha256 }, annotations: { size: String(size) } }];
  const certificate = certificateFile(edited((statement) => Object.assign(statement, { subject })));
  return {
    async [`a file of ${gigabytes} GB is hashed, with progress`](visitor) {
      await visitor.drop(certificate, key, path);
      await visitor.page.waitForSelector("progress");
      assert.match(await visitor.text("#headline"), /^Hashing: .* of /);
      for (let isWorking = true; isWorking; isWorking = (await visitor.page.$('[data-state="working"]')) !== null)
        await new Promise((resolve) => setTimeout(resolve, 1000));
      await visitor.sees("valid full");
    },
  };
}
