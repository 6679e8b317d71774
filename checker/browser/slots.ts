/** The four places for files on the page, filled by picking or dropping. */
import { plural } from "../base/numbers.js";
import { printable } from "../base/printable.js";
import { readDropped } from "./dropped.js";
import { fromPicker, loose, type Picked, readBytes } from "./files.js";

export type Slot = "certificate" | "keys" | "model" | "base";
export const slots = new Map<Slot, Picked>();

const slotOf = (target: EventTarget | null): Slot | undefined =>
  target instanceof Element ? (target.closest<HTMLElement>("[data-slot]")?.dataset.slot as Slot) : undefined;

function describe({ files, folder }: Picked): string {
  if (folder) return `${folder}/ (${plural(files.size, "file")})`;
  return files.size > 3 ? plural(files.size, "file") : [...files.keys()].join(", ");
}

function fill(slot: Slot, picked: Picked | undefined): void {
  if (picked) slots.set(slot, picked);
  else slots.delete(slot);
  document.querySelector(`[data-slot="${slot}"] output`)!.textContent = picked ? printable(describe(picked)) : "";
}

async function guessSlot(file: File): Promise<Slot> {
  const head = new TextDecoder().decode(await readBytes(file, 0, 256));
  if (/\.(pub|pem|key)$/i.test(file.name) || /^\s*-----BEGIN /.test(head)) return "keys";
  const isEnvelope = /^\s*\{\s*"(statement|signatures|payload|payloadType)"/.test(head);
  return isEnvelope || file.name.endsWith(".tamecert.json") ? "certificate" : "model";
}

/** One thing dropped on a slot goes there. Otherwise each goes where it seems to belong. */
async function receive(items: readonly DataTransferItem[], target: Slot | undefined): Promise<void> {
  const chosen = items.length === 1 ? target : undefined;
  const sorted = new Map<Slot, File[]>();
  for (const dropped of await Promise.all(items.map(readDropped))) {
    if (dropped instanceof File) {
      const slot = chosen ?? (await guessSlot(dropped));
      sorted.set(slot, [...(sorted.get(slot) ?? []), dropped]);
    } else fill(chosen === "base" ? "base" : "model", dropped);
  }
  for (const [slot, files] of sorted) fill(slot, loose(files));
}

export function watchSlots(onChange: () => void, onError: (error: unknown) => void): void {
  for (const picker of document.querySelectorAll<HTMLInputElement>('input[type="file"]')) {
    picker.addEventListener("change", () => {
      if (picker.files?.length) fill(slotOf(picker)!, fromPicker([...picker.files]));
      picker.value = "";
      onChange();
    });
  }
  for (const clear of document.querySelectorAll("[data-slot] button")) {
    clear.addEventListener("click", () => {
      fill(slotOf(clear)!, undefined);
      onChange();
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
    receive(items, slotOf(target)).then(onChange, onError);
  });
}
