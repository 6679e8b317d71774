/** Runs the same check as the command on what the form holds, and shows its verdict. */
import { type Rejected, rejectedBy } from "../base/failure.js";
import { phrase, spell } from "../base/phrase.js";
import { usage } from "../base/rejection.js";
import { inputLimits } from "../format/limits.js";
import { option } from "../options/table.js";
import { check } from "../verdict/check.js";
import { readPolicy } from "../verdict/policy.js";
import { readHead } from "./bytes.js";
import { byId } from "./elements.js";
import { readDemands, unfoldMentioned } from "./form.js";
import { readKey } from "./found.js";
import { givenFiles, LINKS } from "./given.js";
import { nameOf, type Role } from "./items.js";
import { asLabel } from "./labels.js";
import { showFailure, showProgress, showValid, showWaiting } from "./render.js";
import type { Tray } from "./tray.js";

function reject(tray: Tray, failure: Rejected, notes: readonly string[] = []): void {
  const isMissing = failure.errors.some(
    ({ code, message }) => code === "digest" && / is missing\b/.test(spell(message, asLabel)),
  );
  const mayBeLink = isMissing && tray.items.some(({ isFolder }) => isFolder);
  showFailure(failure, mayBeLink ? [...notes, `A file that is missing may be a link. ${LINKS}`] : notes);
  unfoldMentioned(failure.errors);
}

async function checkAll(tray: Tray, signal: AbortSignal): Promise<void> {
  const noSignature = byId<HTMLInputElement>("noSignature").checked;
  const options = { ...readDemands(), noSignature, onProgress: showProgress, signal };
  const { files, listed, unused } = givenFiles(tray, options);
  const certificates = tray.filesIn("certificate");
  if (certificates.length === 0) return showWaiting("Waiting for a certificate.");
  if (certificates.length > 1) {
    const names = certificates.map(({ name }) => `"${name}"`).join(", ");
    throw usage("", `One certificate is checked at a time, and there are ${names}. Give the one that you mean.`);
  }
  const keyFiles = noSignature ? [] : tray.filesIn("keys");
  if (keyFiles.length === 0 && !noSignature) {
    const waiver = asLabel(option("noSignature"));
    return showWaiting(`Waiting for the signer's public key. To check the proof alone, tick ${waiver}.`);
  }

  const foundKeys = noSignature ? [] : tray.found.keys.map(({ path }) => path);
  const demands = readPolicy({ ...options, keys: await Promise.all(keyFiles.map(readKey)) });
  const examined = await check(await readHead(certificates[0]!, inputLimits.bytes + 1), demands, files);
  if (signal.aborted) return;
  const notes = unused.map((item) => {
    const box = option(item.slot as Role);
    return spell(phrase`${nameOf(item)} under ${box} was not used: the certificate lists no such files.`, asLabel);
  });
  if (examined.ok) showValid(examined.summary, { listed, foundKeys }, notes);
  else reject(tray, examined, notes);
}

export async function decide(tray: Tray, signal: AbortSignal): Promise<void> {
  try {
    await checkAll(tray, signal);
  } catch (error) {
    if (!signal.aborted) reject(tray, rejectedBy(error));
  }
}
