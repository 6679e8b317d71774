/** All that the user has given. Things are added in turn, and nothing leaves without a notice. */
import { quoted } from "../base/printable.js";
import type { Watch } from "../base/watch.js";
import { Digests } from "./digests.js";
import { certificatesIn, type Found, findCertificates, findKeys } from "./found.js";
import { credentialKind, fileOf, type Item, isCredential, nameOf, type Picked, type Role, type Slot } from "./items.js";
import { accountsFor, isPart, type Lists, readLists } from "./lists.js";
import { type Release, splitRelease } from "./release.js";
import { sortIntoBoxes, successorOf } from "./sorting.js";

export class Tray {
  items: Item[] = [];
  /** Those inside a folder. Each is empty if the user gave their own. */
  found: Record<"certificate" | "keys", Found[]> = { certificate: [], keys: [] };
  /** Of the certificate, if there is just one and it can be read. */
  lists: Lists | undefined;
  /** What the last change did, beyond what was asked. */
  notices: string[] = [];
  readonly digests = new Digests();
  private turn = 0;
  /** The folder in the model's box, and what it holds for the others. */
  private release: (Release & { whole: Item }) | undefined;

  /** `watch` is told of hashing, where sorting needs that. */
  constructor(private readonly watch: Watch) {}

  inBox(slot: Slot): Item[] {
    return this.items.filter((item) => item.slot === slot);
  }

  /** What a release folder holds for a box that the user left empty. */
  foundFor(role: Role): Item[] {
    return this.release?.others.filter(({ slot }) => slot === role) ?? [];
  }

  /** All that a check takes for this role. */
  usedAs(role: Role): Item[] {
    const given = this.inBox(role).map((item) => (item === this.release?.whole ? this.release.model : item));
    return [...given, ...this.foundFor(role)];
  }

  filesIn(slot: "certificate" | "keys"): File[] {
    return [...this.inBox(slot).map(fileOf), ...this.found[slot].map(({ file }) => file)];
  }

  /** `box` is where the user put them, if anywhere. */
  async add(given: readonly Picked[], box: Slot | undefined): Promise<void> {
    const turn = ++this.turn;
    const isForCredential = isCredential(box);
    for (const picked of given) {
      const kind = picked.isFolder ? undefined : await credentialKind(fileOf(picked));
      const takesIt = !isForCredential || (!picked.isFolder && given.length === 1);
      const slot = kind ?? (takesIt ? box : undefined);
      this.items.push({ ...picked, turn, slot: slot ?? "model", isSettled: slot !== undefined });
    }
    await this.arrange();
    if (this.inBox("certificate").length === 0) return;
    for (const { path } of await certificatesIn(this.items.filter((item) => item.turn === turn)))
      this.notices.push(`${quoted(path)} is not used, as you gave a certificate. Remove yours to check that one.`);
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
      // A file that can't be read fits no box, and the check then says why.
      const hash = (file: File): Promise<string> => this.digests.of([file], this.watch).then(String, () => "");
      await sortIntoBoxes(this.items, lists, hash);
      this.putOutReplaced(lists);
    }
    this.found.keys = this.inBox("keys").length > 0 ? [] : await findKeys(this.items);
    const whole = this.inBox("model").find((item) => item.isFolder && lists && !isPart(item, lists.model));
    this.release = whole && { whole, ...splitRelease(whole, lists!, (role) => this.inBox(role).length === 0) };
    this.digests.keepOnly(new Set(this.items.flatMap(({ files }) => [...files.values()])));
  }
}
