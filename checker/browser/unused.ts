/** Every file that is given is compared, or named as unused. */
import { quoted } from "../base/printable.js";
import { inWords } from "../text/rows.js";
import { type Item, isPaperwork, ROLES } from "./items.js";
import type { Tray } from "./tray.js";

export interface Unused {
  /** Those of which no file was compared. */
  items: readonly Item[];
  /** Of those, and of the files that were passed over in a folder. */
  names: readonly string[];
  /** The same for READMEs and their like, which nobody takes to be certified. */
  paperwork: readonly string[];
}

/** After a check that reached its end. */
export function unusedIn(tray: Tray, compared: ReadonlySet<File>): Unused {
  const used = new Set([...compared, ...tray.filesIn("certificate"), ...tray.filesIn("keys")]);
  const given = ROLES.flatMap((role) => tray.inBox(role));
  const items = given.filter(({ files }) => ![...files.values()].some((file) => used.has(file)));
  const passedOver = given.flatMap((item) => {
    if (items.includes(item)) return [{ name: item.isFolder ? `${item.name}/` : item.name, path: item.name }];
    return [...item.files].flatMap(([path, file]) => (used.has(file) ? [] : [{ name: `${item.name}/${path}`, path }]));
  });
  const those = (arePaperwork: boolean): string[] =>
    passedOver.filter(({ path }) => isPaperwork(path) === arePaperwork).map(({ name }) => name);
  return { items, names: those(false), paperwork: those(true) };
}

const MOST_NAMED = 200;

export function namesInWords(names: readonly string[], most = MOST_NAMED): string {
  const more = names.length > most ? [`${names.length - most} more`] : [];
  return inWords([...names.slice(0, most).map(quoted), ...more]);
}

export function unusedWarning({ names }: Unused): string[] {
  if (names.length === 0) return [];
  const scope = `The verdict says nothing of ${names.length > 1 ? "those" : "that"}.`;
  return [`Not used: ${namesInWords(names)}. ${scope} To check a file in place of another, remove the other.`];
}
