/**
 * Drives the checker's page in Chromium and Firefox, from file://, and saves screenshots.
 * Usage: npx tsx scripts/browser-check.ts [--browser NAME] [--only WORDS] [--gigabytes N] [FOLDER]
 * Screenshots go to .cache/screenshots by default. --gigabytes adds a scene with a sparse file of that size.
 */
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import type { Browser } from "puppeteer-core";
import { accounting } from "./browser/accounting.js";
import { evidence } from "./browser/evidence.js";
import { scratch } from "./browser/files.js";
import { giving } from "./browser/giving.js";
import { BROWSERS, type BrowserName, start } from "./browser/launch.js";
import { largeFile, layout } from "./browser/layout.js";
import { plans } from "./browser/plans.js";
import { verdicts } from "./browser/verdicts.js";
import { type Scenes, Visitor } from "./browser/visitor.js";
import { buildChecker } from "./build-checker.js";

const word = { type: "string" } as const;
const { values, positionals } = parseArgs({
  options: { browser: word, only: word, gigabytes: word },
  allowPositionals: true,
});
const [screenshots = ".cache/screenshots"] = positionals;
const address = pathToFileURL(join(scratch, "tamecert-check.html")).href;

async function play(browser: Browser, name: BrowserName, scene: Scenes[string]): Promise<void> {
  const page = await browser.newPage();
  const complaints: string[] = [];
  // Firefox draws its own controls with a font at a data: address.
  const isLocal = (url: string): boolean =>
    url === address || (url.startsWith("file:") && url.endsWith("/report.html")) || url.startsWith("data:font/");
  page.on("request", (request) => isLocal(request.url()) || complaints.push(`requested ${request.url()}`));
  page.on("pageerror", (error) => complaints.push(String(error)));
  page.on("console", (message) => complaints.push(message.text()));
  try {
    await page.goto(address);
    await scene(new Visitor(page, name, screenshots));
    assert.deepEqual(complaints, []);
  } finally {
    await page.close();
  }
}

async function playAll(name: BrowserName, scenes: readonly [string, Scenes[string]][]): Promise<void> {
  const browser = await start(name);
  for (const [title, scene] of scenes) {
    const began = Date.now();
    try {
      await play(browser, name, scene);
      console.log(`ok in ${name}: ${title} (${((Date.now() - began) / 1000).toFixed(1)} s)`);
    } catch (error) {
      console.error(`FAILED in ${name}: ${title}\n${(error as Error).stack}`);
      process.exitCode = 1;
    }
  }
  await browser.close();
}

try {
  const large = values.gigabytes === undefined ? {} : await largeFile(Number(values.gigabytes));
  const all = Object.entries({ ...verdicts, ...giving, ...accounting, ...evidence, ...plans, ...layout, ...large });
  const scenes = all.filter(([title]) => title.includes(values.only ?? ""));
  const browsers = BROWSERS.filter((name) => name === (values.browser ?? name));
  assert(scenes.length > 0 && browsers.length > 0, `No such scene or browser. The browsers: ${BROWSERS.join(", ")}`);
  mkdirSync(screenshots, { recursive: true });
  await buildChecker(scratch);
  assert.match(readFileSync(new URL(address), "utf8"), /Content-Security-Policy" content="default-src 'none';/);
  for (const name of browsers) await playAll(name, scenes);
} finally {
  rmSync(scratch, { recursive: true });
}
