/** All that the user has given. Things are added in turn, and nothing leaves without a notice. */
import { printable } from "../base/printable.js";
import { certificatesIn, type Found, findCertificates, findKeys } from "./found.js";
import { credentialKind, fileOf, type Item, nameOf, type Picked, type Slot } from "./items.js";
import { accountsFor, type Lists, readLists } from "./lists.js";
import { sortIntoBoxes, successorOf } from "./sorting.js";

export class Tray {
  items: Item[] = [];
  /** Those inside a folder. Each is empty if the user gave their own. */
  found: Record<"certificate" | "keys", Found[]> = { certificate: [], keys: [] };
  /** Of the certificate, if there is just one and it can be read. */
  lists: Lists | undefined;
  /** What the last change did, beyond what was asked. */
  notices: string[] = [];
  private turn = 0;

  inBox(slot: Slot): Item[] {
    return this.items.filter((item) => item.slot === slot);
  }

  filesIn(slot: "certificate" | "keys"): File[] {
    return [...this.inBox(slot).map(fileOf), ...this.found[slot].map(({ file }) => file)];
  }

  /** `box` is where the user put them, if anywhere. */
  async add(given: readonly Picked[], box: Slot | undefined): Promise<void> {
    const turn = ++this.turn;
    const isForCredential = box === "certificate" || box === "keys";
    for (const picked of given) {
      const kind = picked.isFolder ? undefined : await credentialKind(fileOf(picked));
      const takesIt = !isForCredential || (!picked.isFolder && given.length === 1);
      const slot = kind ?? (takesIt ? box : undefined);
      this.items.push({ ...picked, turn, slot: slot ?? "model", isSettled: slot !== undefined });
    }
    await this.arrange();
    if (this.inBox("certificate").length === 0) return;
    for (const { path } of await certificatesIn(this.items.filter((item) => item.turn === turn)))
      this.notices.push(`"${printable(path)}" is not used, as you gave a certificate. Remove yours to check that one.`);
  }

  async remove(unwanted: readonly Item[]): Promise<void> {
    this.items = this.items.filter((item) => !unwanted.includes(item));
    await this.arrange();
  }

  private putOut(why: (item: Item) => string | undefined): void {
    const reasons = this.items.map(why);
    this.notices.push(...reasons.filter((reason) => reason !== undefined));
    this.items = this.items.filter((_, index) => reasons[index] === undefined);
  }

  private putOutReplaced(lists: Lists | undefined): void {
    this.putOut((item) => {
      const successor = successorOf(item, this.items, lists);
      if (!successor) return undefined;
      return `${nameOf(successor)} replaced ${successor.name === item.name ? "the one given before" : nameOf(item)}.`;
    });
  }

  private async arrange(): Promise<void> {
    this.notices = [];
    this.putOutReplaced(undefined);
    this.found.certificate = this.inBox("certificate").length > 0 ? [] : await findCertificates(this.items);
    const [certificate, another] = this.filesIn("certificate");
    const [before, lists] = [this.lists, certificate && !another ? await readLists(certificate) : undefined];
    this.lists = lists;
    if (lists) {
      const isLeftOver = (item: Item): boolean =>
        item.turn < this.turn && before !== undefined && accountsFor(before, item) && !accountsFor(lists, item);
      this.putOut((item) =>
        isLeftOver(item) ? `${nameOf(item)} was taken out: it belongs to the last certificate.` : undefined,
      );
      sortIntoBoxes(this.items, lists);
      this.putOutReplaced(lists);
    }
    this.found.keys = this.inBox("keys").length > 0 ? [] : await findKeys(this.items);
  }
}
