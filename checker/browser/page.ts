/** The browser page: reads the form, runs the same check as the command, and shows its verdict. */
import { type Rejected, rejectedBy } from "../base/failure.js";
import { mentionsIn } from "../base/phrase.js";
import { usage } from "../base/rejection.js";
import { KEY_FILE_BYTES, readKeyFile } from "../crypto/keys.js";
import { inputLimits } from "../format/limits.js";
import type { ConditionKind } from "../format/v1/types.js";
import { optionsFromWords } from "../options/read.js";
import type { VerifyOptions } from "../options/table.js";
import { check } from "../verdict/check.js";
import { CONDITION_MEANINGS } from "../verdict/conditions.js";
import { readPolicy } from "../verdict/policy.js";
import type { AnySummary } from "../verdict/types.js";
import { pickedModel, readBytes } from "./files.js";
import { element, showProgress, showVerdict, showWaiting, showWorking } from "./render.js";
import { type Slot, slots, watchSlots } from "./slots.js";

const input = (id: string): HTMLInputElement => document.getElementById(id) as HTMLInputElement;
const words = (id: string): string[] => input(id).value.match(/\S+/g) ?? [];
const filesIn = (slot: Slot): File[] => [...(slots.get(slot)?.files.values() ?? [])];

async function readOptions(signal: AbortSignal): Promise<VerifyOptions> {
  const noSignature = input("noSignature").checked;
  const readKey = async (file: File): Promise<string> =>
    readKeyFile(await readBytes(file, 0, KEY_FILE_BYTES), file.name);
  const ticked = document.querySelectorAll<HTMLInputElement>("#allow :checked");
  return {
    ...optionsFromWords((name) => (input(name)?.type === "text" ? words(name) : [])),
    keys: noSignature ? [] : await Promise.all(filesIn("keys").map(readKey)),
    noSignature,
    allow: Array.from(ticked, ({ value }) => value as ConditionKind),
    onProgress: showProgress,
    signal,
  };
}

async function decide(signal: AbortSignal): Promise<AnySummary | Rejected> {
  const [certificate, second] = filesIn("certificate");
  if (second) throw usage("", "One certificate is checked at a time.");
  const options = await readOptions(signal);
  const bytes = await readBytes(certificate!, 0, inputLimits.bytes + 1);
  const model = slots.get("model");
  const examined = await check(bytes, readPolicy(options), {
    model: model && pickedModel(model, slots.get("base"), options),
    read: async (file, position, into) => into.set(await readBytes(file, position, into.length)),
    signal,
  });
  return examined.ok ? examined.summary : examined;
}

/** A verdict on what the form held before must never be left standing, or arrive late. */
let running = new AbortController();

async function refresh(): Promise<void> {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  if (!slots.has("certificate")) return showWaiting("Waiting for a certificate.");
  if (!slots.has("keys") && !input("noSignature").checked) {
    return showWaiting("Waiting for the signer's public key. To check the proof alone, tick \"Don't ask who signed\".");
  }
  showWorking();
  const verdict = await decide(signal).catch(rejectedBy);
  if (signal.aborted) return;
  showVerdict(verdict);
  const mentioned = verdict.ok ? [] : verdict.errors.flatMap(({ message }) => mentionsIn(message));
  const needsOption = mentioned.some(({ option }) => document.querySelector(`#options #${option}`));
  if (needsOption) document.getElementById("options")!.setAttribute("open", "");
}

for (const [kind, meaning] of Object.entries(CONDITION_MEANINGS)) {
  if (kind === "literal") continue;
  const box = element("input", { type: "checkbox", value: kind });
  const text = element("span", {}, element("b", {}, `${kind}: `), meaning);
  document.getElementById("allow")!.append(element("label", { className: "tick" }, box, text));
}
for (const control of document.querySelectorAll('input:not([type="file"])')) control.addEventListener("input", refresh);
watchSlots(refresh, (error) => {
  running.abort();
  showVerdict(rejectedBy(error));
});
void refresh();
