/** The form's boxes for files: what is picked or dropped on them, and what they show. */
import { printable } from "../base/printable.js";
import { readDropped } from "./dropped.js";
import { byId, element, prose } from "./elements.js";
import { unfold } from "./form.js";
import {
  CREDENTIALS,
  captionOf,
  type Item,
  isCredential,
  looseFile,
  type Picked,
  pickedFolder,
  ROLES,
  type Role,
  type Slot,
} from "./items.js";
import { innerFolder } from "./lists.js";
import type { Tray } from "./tray.js";

export interface Handlers {
  add(given: Promise<Picked[]>, box: Slot | undefined): void;
  remove(items: readonly Item[]): void;
}

const slotOf = (target: EventTarget | null): Slot | undefined =>
  target instanceof Element ? (target.closest<HTMLElement>("[data-slot]")?.dataset.slot as Slot) : undefined;

function pathsFound(tray: Tray, slot: Slot): string[] {
  if (!isCredential(slot)) return tray.foundFor(slot).map(({ name }) => name);
  // A plan that came with the model is the signer's, and so is never taken for the verifier's own.
  return slot === "plan" ? [] : tray.found[slot].map(({ path }) => path);
}

export function showNotices(notices: readonly string[]): void {
  byId("notices").replaceChildren(...notices.map((text) => element("li", {}, text)));
}

/** Which item each line of a box shows. */
const lines = new WeakMap<Item, HTMLElement>();

/** Marks just these, so that nothing sits in a box as if it had passed. */
export function markUnused(items: readonly Item[]): void {
  for (const mark of document.querySelectorAll(".unused")) mark.remove();
  for (const item of items) lines.get(item)?.append(element("b", { className: "unused" }, " not used"));
}

export function showBoxes(tray: Tray, { remove }: Handlers): void {
  for (const slot of [...CREDENTIALS, ...ROLES]) {
    const list = isCredential(slot) ? undefined : tray.lists?.[slot];
    const given = tray.inBox(slot).map((item) => {
      const inner = list
        ? innerFolder(tray.usedAs(slot as Role).find(({ name }) => name === item.name) ?? item, list)
        : "";
      const caption = `${captionOf(item)}${inner && `, of which ${printable(inner)} is checked`}`;
      const properties = { ariaLabel: `Remove ${caption}`, onclick: () => remove([item]) };
      const button = element("button", { type: "button", ...properties }, "Remove");
      lines.set(item, element("span", {}, ...prose(caption)));
      return element("li", {}, lines.get(item)!, button);
    });
    const found = pathsFound(tray, slot).map((path) => element("li", {}, `${printable(path)} (found in the folder)`));
    const place = document.querySelector(`[data-slot="${slot}"] ul`)!;
    place.replaceChildren(...given, ...found);
    if (given.length > 0 || list?.size) unfold(place);
  }
  // A key that is given is always checked.
  const waiver = byId<HTMLInputElement>("noSignature");
  waiver.disabled = tray.inBox("keys").length > 0;
  waiver.checked &&= !waiver.disabled;
  showNotices(tray.notices);
}

export function watchBoxes({ add }: Handlers): void {
  for (const picker of document.querySelectorAll<HTMLInputElement>('input[type="file"]')) {
    picker.addEventListener("change", () => {
      const files = [...picker.files!];
      picker.value = "";
      add(Promise.resolve(picker.webkitdirectory ? [pickedFolder(files)] : files.map(looseFile)), slotOf(picker));
    });
    // A browser may take a folder in which it sees nothing for no choice at all.
    picker.addEventListener("cancel", () => {
      if (picker.webkitdirectory)
        showNotices([
          "No folder was added. If you picked one, it may hold only symbolic links, which a browser hides.",
        ]);
    });
  }
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
    });
  }
  document.addEventListener("drop", ({ dataTransfer, target }) => {
    const items = Array.from(dataTransfer?.items ?? []).filter(({ kind }) => kind === "file");
    if (items.length > 0) add(Promise.all(items.map(readDropped)), slotOf(target));
  });
}
