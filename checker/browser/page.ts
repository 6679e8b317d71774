/** The browser page: every change to the form withdraws the verdict at once, and starts a new check. */
import { rejectedBy } from "../base/failure.js";
import { type Handlers, markUnused, showBoxes, watchBoxes } from "./boxes.js";
import { decide } from "./decide.js";
import { byId } from "./elements.js";
import { addConditionBoxes } from "./form.js";
import { showFailure, showProgress, showWorking } from "./render.js";
import { Tray } from "./tray.js";

const tray = new Tray({ onProgress: showProgress });
/** A verdict on what the form held before must never be left standing, or arrive late. */
let running = new AbortController();
/** Changes are made in the order that they came, though a folder is slow to list. */
let changes = Promise.resolve();

function recheck(change?: () => Promise<void>): void {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  showWorking();
  markUnused([]);
  changes = changes
    .then(async () => {
      await change?.();
      if (change) showBoxes(tray, handlers);
      if (!signal.aborted) void decide(tray, signal);
    })
    .catch((error: unknown) => {
      running.abort();
      showFailure(rejectedBy(error));
    });
}

const handlers: Handlers = {
  add: (given, box) => recheck(async () => tray.add(await given, box)),
  remove: (items) => recheck(() => tray.remove(items)),
};

addConditionBoxes();
watchBoxes(handlers);
byId("form").addEventListener("input", ({ target }) => {
  if ((target as HTMLInputElement).type !== "file") recheck();
});
byId("again").addEventListener("click", () => recheck(async () => tray.digests.keepOnly(new Set())));
byId("clear").addEventListener("click", () => recheck(() => tray.remove(tray.items)));
recheck();
