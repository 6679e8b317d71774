/** The form's boxes for files: what is picked or dropped on them, and what they show. */
import { printable } from "../base/printable.js";
import { readDropped } from "./dropped.js";
import { byId, element, prose } from "./elements.js";
import { unfold } from "./form.js";
import { captionOf, type Item, looseFile, type Picked, pickedFolder, ROLES, type Slot } from "./items.js";
import { innerFolder } from "./lists.js";
import type { Tray } from "./tray.js";

export interface Handlers {
  add(given: Promise<Picked[]>, box: Slot | undefined): void;
  remove(items: readonly Item[]): void;
}

const slotOf = (target: EventTarget | null): Slot | undefined =>
  target instanceof Element ? (target.closest<HTMLElement>("[data-slot]")?.dataset.slot as Slot) : undefined;

export function showNotices(notices: readonly string[]): void {
  byId("notices").replaceChildren(...notices.map((text) => element("li", {}, text)));
}

export function showBoxes(tray: Tray, { remove }: Handlers): void {
  for (const slot of ["certificate", "keys", ...ROLES] as const) {
    const isCredential = slot === "certificate" || slot === "keys";
    const list = isCredential ? undefined : tray.lists?.[slot];
    const given = tray.inBox(slot).map((item) => {
      const inner = list ? innerFolder(item, list) : "";
      const caption = `${captionOf(item)}${inner && `, of which ${printable(inner)} is checked`}`;
      const properties = { ariaLabel: `Remove ${caption}`, onclick: () => remove([item]) };
      const button = element("button", { type: "button", ...properties }, "Remove");
      return element("li", {}, element("span", {}, ...prose(caption)), button);
    });
    const found = (isCredential ? tray.found[slot] : []).map(({ path }) =>
      element("li", {}, `${printable(path)} (found in the folder)`),
    );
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
