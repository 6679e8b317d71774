/**
 * Drives the checker's page in Chromium, from file://, and saves screenshots.
 * Usage: npx tsx scripts/browser-check.ts [FOLDER]    (screenshots go to .cache/screenshots by default)
 */
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import { verify } from "../checker/index.js";
import { describeSummary } from "../checker/text/index.js";
import { buildChecker } from "./build-checker.js";
import { vectors } from "./vectors/cases.js";
import { claims, edited, MODEL, narrowedInput, signer, step, subjects } from "./vectors/sample.js";

const screenshots = process.argv[2] ?? ".cache/screenshots";
const scratch = mkdtempSync(join(tmpdir(), "tamecert-browser-"));
const address = pathToFileURL(join(scratch, "tamecert-check.html")).href;

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "chromium-browser"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  assert(found, "Chromium is not on PATH. On Debian: apt-get install chromium");
  return found;
}

function file(name: string, content: string | Uint8Array): string {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const key = file("release.pub", signer.pem);
const certificateFile = (certificate: object): string => file("model.tamecert.json", JSON.stringify(certificate));

async function expectVerdict(page: Page, state: string, words = ""): Promise<string> {
  const verdict = page.locator(`#verdict[data-state="${state}"]`, { hasText: words });
  await verdict.waitFor({ timeout: 30_000 }).catch(async () => {
    assert.fail(`wanted ${state} with "${words}", and the page says: ${await page.innerText("#verdict")}`);
  });
  return verdict.innerText();
}

/** A real drop, as from a file manager, on the page's heading. */
async function drop(page: Page, files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const { x, y } = (await page.locator("h1").boundingBox())!;
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: x + 5,
      y: y + 5,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

async function photograph(page: Page, name: string): Promise<void> {
  for (const [device, width, colorScheme] of [
    ["phone", 360, "dark"],
    ["desktop", 1100, "light"],
  ] as const) {
    await page.setViewportSize({ width, height: 700 });
    await page.emulateMedia({ colorScheme });
    assert(
      await page.evaluate("document.documentElement.scrollWidth <= innerWidth"),
      `${name} is too wide on a ${device}`,
    );
    await page.screenshot({ path: join(screenshots, `${name}-${device}.png`), fullPage: true });
  }
}

const scenes: Record<string, (page: Page) => Promise<void>> = {
  async "three dropped files give the command's verdict"(page) {
    await photograph(page, "empty");
    const gap = { samples: "20", real: "1.07", stages: [1], stored: "1.33" };
    const certificate = certificateFile(
      edited(claims({ gap, holdout: { samples: "872", loss: "0.09", bound: "0.117" } })),
    );
    const model = file("renamed.txt", MODEL);
    await drop(page, [model, key, certificate]);
    const shown = await expectVerdict(page, "valid");
    const summary = await verify(certificate, { keys: [signer.pem], model });
    assert(summary.ok);
    const letters = (text: string): string => text.replace(/\s/g, "");
    assert(letters(shown).endsWith(letters(describeSummary(summary))), shown);
    assert.match(shown, /yes\s+Is it about these files/);
    await photograph(page, "valid");
  },

  async "every test vector gets its verdict"(page) {
    await page.setInputFiles("#keys", key);
    for (const { name, content, code } of vectors.filter(({ allow }) => !allow)) {
      await page.setInputFiles("#certificate", file(`${name}.json`, content));
      await page.locator("output", { hasText: `${name}.json` }).waitFor();
      await expectVerdict(
        page,
        code ? (code === "unreadable" ? "error" : "rejected") : "valid",
        code ? `[${code}]` : "",
      );
    }
  },

  async "a condition needs its box ticked, and names stay text"(page) {
    const name = '<img src="x.png"><b id="injected">\u202e';
    await page.setInputFiles("#certificate", certificateFile(edited(narrowedInput, step("x", { name }))));
    await expectVerdict(page, "waiting", "public key");
    await page.check("#noSignature");
    await expectVerdict(page, "rejected", "--allow range");
    await photograph(page, "rejected");
    await page.check('#allow [value="range"]');
    await expectVerdict(page, "valid", '<b id="injected">\\u202e');
    assert.equal(await page.locator("#injected, img").count(), 0);
    await page.fill("#epsilon", "0.01");
    await expectVerdict(page, "rejected", "[policy]");
  },

  async "a folder is hashed in pieces, and held to the unlisted-files rule"(page) {
    const weights = Buffer.alloc(9 * 2 ** 20 + 1, "weights");
    const files = { "config.json": "{}", "shards/model.safetensors": weights };
    for (const [name, content] of Object.entries({ ...files, "code.py": "" })) file(`model/${name}`, content);
    await drop(page, [join(scratch, "model"), key, certificateFile(edited(subjects(files, "huggingface")))]);
    await expectVerdict(page, "rejected", "code.py");
    await page.fill("#ignore", "*.py");
    await expectVerdict(page, "valid", "9.4 MB");
    file("model/shards/model.safetensors", weights.fill(0, weights.length - 1));
    await page.setInputFiles("#model-folder", join(scratch, "model"));
    await expectVerdict(page, "rejected", '"shards/model.safetensors" is not the certified file');
  },
};

await buildChecker(scratch);
assert.match(readFileSync(new URL(address), "utf8"), /Content-Security-Policy" content="default-src 'none';/);
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  for (const [name, scene] of Object.entries(scenes)) {
    const page = await browser.newPage();
    const complaints: string[] = [];
    page.on("request", (request) => request.url() === address || complaints.push(`requested ${request.url()}`));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => complaints.push(message.text()));
    await page.goto(address);
    await scene(page);
    assert.deepEqual(complaints, []);
    await page.close();
    console.log(`ok: ${name}`);
  }
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
