/** Someone at the page. */
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { ElementHandle, Page } from "puppeteer-core";
import type { BrowserName } from "./launch.js";

export type Scenes = Record<string, (visitor: Visitor) => Promise<void>>;
type Picker = ElementHandle<HTMLInputElement>;

/** Leaves links out, as Chromium does. */
const filesUnder = (root: string): string[] =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/**
 * Firefox's driver can neither drag files nor pick a folder. So there the files are real ones from the disk, and the
 * event that brings them is made here, with the entries that a browser gives for a folder.
 */
const FIREFOX_GIVES = `(files, given, pickerId) => {
  const fileEntry = (name, file) => ({ name, file: (resolve) => resolve(file) });
  const folderEntry = (name, inner) => {
    const entries = [...Map.groupBy(inner, ([path]) => path[0])].map(([head, group]) =>
      group[0][0].length === 1 ? fileEntry(head, group[0][1]) : folderEntry(head, group.map(([path, file]) => [path.slice(1), file])));
    return { name, isDirectory: true, createReader: () => ({ readEntries: (resolve) => resolve(entries.splice(0, 2)) }) };
  };
  if (pickerId) {
    const [{ name, paths }] = given;
    files.forEach((file, index) => Object.defineProperty(file, "webkitRelativePath", { value: name + "/" + paths[index] }));
    const picker = Object.defineProperty(document.getElementById(pickerId), "files", { value: files, configurable: true });
    return void picker.dispatchEvent(new Event("change"));
  }
  const items = given.map(({ name, paths }) => {
    const file = paths ? undefined : files.shift();
    const entry = paths ? folderEntry(name, paths.map((path) => [path.split("/"), files.shift()])) : fileEntry(name, file);
    return { kind: "file", webkitGetAsEntry: () => entry, getAsFile: () => file };
  });
  document.querySelector("h1").dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer: { items } }));
}`;

export class Visitor {
  constructor(
    readonly page: Page,
    readonly browser: BrowserName,
    private readonly screenshots: string,
  ) {}

  private async giveInFirefox(paths: readonly string[], pickerId = ""): Promise<void> {
    const inner = paths.map((path) => (statSync(path).isDirectory() ? filesUnder(path) : undefined));
    const files = paths.flatMap((path, index) => inner[index] ?? path);
    const given = paths.map((path, index) => ({
      name: basename(path),
      paths: inner[index]?.map((file) => relative(path, file)),
    }));
    const carrier = (await this.page.evaluateHandle(
      `document.body.appendChild(Object.assign(document.createElement("input"), { id: "carrier", type: "file", multiple: true }))`,
    )) as Picker;
    if (files.length > 0) await carrier.uploadFile(...files);
    await this.page.evaluate(
      `(${FIREFOX_GIVES})([...carrier.files], ${JSON.stringify(given)}, "${pickerId}"), carrier.remove()`,
    );
  }

  /** Runs the action, and waits until the page has withdrawn the verdict that it had. */
  private async causing(action: () => Promise<unknown>): Promise<void> {
    await this.page.evaluate(`void (document.getElementById("verdict").dataset.state = "stale")`);
    await action();
    await this.page.waitForSelector('#verdict:not([data-state="stale"])');
  }

  /** On the page's heading, as from a file manager. */
  drop(...files: string[]): Promise<void> {
    return this.causing(async () => {
      if (this.browser === "firefox") return this.giveInFirefox(files);
      await this.page.evaluate("scrollTo(0, 0)");
      const session = await this.page.createCDPSession();
      const { x, y } = (await (await this.page.$("h1"))!.boundingBox())!;
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"] as const)
        await session.send("Input.dispatchDragEvent", { type, x: x + 5, y: y + 5, data });
    });
  }

  pick(id: string, path: string): Promise<void> {
    return this.causing(async () => {
      if (this.browser === "firefox" && statSync(path).isDirectory()) return this.giveInFirefox([path], id);
      await ((await this.page.$(`#${id}`)) as Picker).uploadFile(path);
    });
  }

  /** Unfolds the control first, and brings it out from under the headline. */
  private async reach(selector: string): Promise<void> {
    await this.page.$eval(selector, (control) => {
      control.closest("details")?.setAttribute("open", "");
      control.scrollIntoView({ block: "center" });
    });
  }

  async click(selector: string): Promise<void> {
    await this.reach(selector);
    await this.causing(() => this.page.click(selector));
  }

  async fill(id: string, text: string): Promise<void> {
    await this.reach(`#${id}`);
    await this.causing(() =>
      this.page.$eval(
        `#${id}`,
        (control, value) => Object.assign(control, { value }).dispatchEvent(new Event("input", { bubbles: true })),
        text,
      ),
    );
  }

  text(selector: string): Promise<string> {
    // biome-ignore lint/performance/useDomNodeTextContent: only what is drawn counts
    return this.page.$eval(selector, (found) => (found as HTMLElement).innerText);
  }

  /** Waits for a verdict, such as "rejected" or "valid partial", and gives its words. None may name a flag. */
  async sees(wanted: string, words: string | RegExp = "", timeout = 30_000): Promise<string> {
    await this.page.waitForSelector('#verdict:not([data-state="working"])', { timeout });
    const state = await this.page.$eval("div#verdict", ({ dataset }) => `${dataset.state} ${dataset.grade}`);
    const said = (await Promise.all(["#headline", "#reasons", "#details"].map((id) => this.text(id)))).join("\n");
    const saysIt = typeof words === "string" ? said.includes(words) : words.test(said);
    assert(state.startsWith(wanted) && saysIt, `wanted ${wanted} with ${words}, and the page is ${state}: ${said}`);
    assert.doesNotMatch(said, /(^|[\s(])--[a-z]|\[object /);
    return said;
  }

  /** Only Chromium's driver can ask for a dark theme. */
  async photograph(name: string): Promise<void> {
    for (const width of [320, 1200]) {
      await this.page.setViewport({ width, height: 700 });
      await this.page.evaluate("scrollTo(0, 0)");
      const fits = await this.page.evaluate("document.documentElement.scrollWidth <= innerWidth");
      assert(fits, `${name} is too wide at ${width} px`);
      for (const value of this.browser === "chromium" ? ["dark", "light"] : ["light"]) {
        if (this.browser === "chromium")
          await this.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
        const path = join(this.screenshots, `${name}-${this.browser}-${width}-${value}`);
        await this.page.screenshot({ path: `${path}.png`, fullPage: true });
      }
    }
  }
}
