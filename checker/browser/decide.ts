/** Runs the same check as the command on what the form holds, and shows its verdict. */
import { rejectedBy } from "../base/failure.js";
import { spell } from "../base/phrase.js";
import { printable, quoted } from "../base/printable.js";
import { Rejection, usage } from "../base/rejection.js";
import { inputLimits } from "../format/limits.js";
import { option } from "../options/table.js";
import { PLAN_FILE_BYTES, parsePlan } from "../plan/read.js";
import { check } from "../verdict/check.js";
import { readPolicy } from "../verdict/policy.js";
import type { Refused } from "../verdict/types.js";
import { markUnused } from "./boxes.js";
import { readHead } from "./bytes.js";
import { byId } from "./elements.js";
import { readDemands, unfoldMentioned } from "./form.js";
import { readKey } from "./found.js";
import { givenFiles, LINKS } from "./given.js";
import { fileOf } from "./items.js";
import { asLabel } from "./labels.js";
import { showFailure, showProgress, showValid, showWaiting } from "./render.js";
import type { Tray } from "./tray.js";
import { unusedIn, unusedWarning } from "./unused.js";

function reject(tray: Tray, failure: Refused, notes: readonly string[] = []): void {
  const isMissing = failure.errors.some(
    ({ code, message }) => code === "digest" && / is missing\b/.test(spell(message, asLabel)),
  );
  const mayBeLink = isMissing && tray.items.some(({ isFolder }) => isFolder);
  showFailure(failure, mayBeLink ? [...notes, `A file that is missing may be a link. ${LINKS}`] : notes);
  unfoldMentioned(failure.errors);
}

/** Any one key suffices, so one that can't be read is passed over, unless all are such. */
async function readKeys(files: readonly File[]): Promise<{ keys: string[]; notes: string[] }> {
  const outcomes = await Promise.allSettled(files.map(readKey));
  const keys = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
  const faults = outcomes.flatMap((outcome): unknown[] => (outcome.status === "rejected" ? [outcome.reason] : []));
  const fatal = keys.length === 0 ? faults[0] : faults.find((fault) => !(fault instanceof Rejection));
  if (fatal) throw fatal;
  return { keys, notes: faults.map((fault) => `A key was not used. ${printable((fault as Rejection).message)}`) };
}

function theOnly(files: readonly File[], what: string): File | undefined {
  if (files.length <= 1) return files[0];
  const names = files.map(({ name }) => quoted(name)).join(", ");
  throw usage("", `One ${what} is checked at a time, and there are ${names}. Give the one that you mean.`);
}

async function checkAll(tray: Tray, signal: AbortSignal): Promise<void> {
  const noSignature = byId<HTMLInputElement>("noSignature").checked;
  const options = { ...readDemands(), noSignature, onProgress: showProgress, signal };
  const certificate = theOnly(tray.filesIn("certificate"), "certificate");
  if (!certificate) return showWaiting("Waiting for a certificate.");
  const { files, listed, compared } = givenFiles(tray, options);
  const keyFiles = noSignature ? [] : tray.filesIn("keys");
  if (keyFiles.length === 0 && !noSignature) {
    const waiver = asLabel(option("noSignature"));
    return showWaiting(`Waiting for the signer's public key. To check the proof alone, tick ${waiver}.`);
  }

  const { keys, notes } = await readKeys(keyFiles);
  const planFile = theOnly(tray.inBox("plan").map(fileOf), "plan");
  const plan = planFile && parsePlan(await readHead(planFile, PLAN_FILE_BYTES + 1), planFile.name);
  const demands = readPolicy({ ...options, keys, plan: planFile?.name }, plan);
  const examined = await check(await readHead(certificate, inputLimits.bytes + 1), demands, files);
  if (signal.aborted) return;
  if (!examined.ok && !examined.summary) return reject(tray, examined, notes);
  const unused = unusedIn(tray, compared);
  markUnused(unused.items);
  if (!examined.ok) return reject(tray, examined, [...notes, ...unusedWarning(unused)]);
  const foundKeys = noSignature ? [] : tray.found.keys.map(({ path }) => path);
  showValid(examined, { listed, foundKeys, foundChampion: tray.foundFor("champion")[0]?.name, unused }, notes);
}

export async function decide(tray: Tray, signal: AbortSignal): Promise<void> {
  try {
    await checkAll(tray, signal);
  } catch (error) {
    if (!signal.aborted) reject(tray, rejectedBy(error));
  }
}
