/** The command that verifies a certificate, for a reader to paste into a shell. */
import { isFolderOfWeights } from "../../checker/format/index.js";
import { goalsIn } from "../../checker/text/index.js";
import { kindsToAllow, type Report, stemOf } from "./report.js";

const BARE = /^[\w.+/-]+$/;
/** Nothing that is invisible, or that a shell or a page could read as more than text once it is quoted. */
const QUOTABLE = /^[\p{L}\p{M}\p{N} _.+/,()=@*?'-]{1,200}$/u;

/** One word of a shell command. A name that is unsafe to paste gives way to a placeholder. */
function word(name: string | undefined, placeholder: string): string {
  if (name === undefined || !QUOTABLE.test(name)) return placeholder;
  const path = name.startsWith("-") ? `./${name}` : name;
  return BARE.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function keyFlags({ certificate, summary, given }: Report): string[] {
  if (given.keys.length > 0) return given.keys.map((key) => `--key ${word(key, "SIGNER.pub")}`);
  return certificate.signatures.length > 0 || summary.keyid ? ["--key SIGNER.pub"] : ["--no-signature"];
}

/** Naming a folder also rejects any weights in it that the certificate doesn't list. */
function modelFlags({ statement, summary: { subjects }, given }: Report): string[] {
  const isFolder = isFolderOfWeights(statement.predicate.import);
  const model = given.model ?? (isFolder ? stemOf(given.certificate) : subjects[0]!.name);
  const needsBase = isFolder && !given.holdsBase && subjects.some(({ name }) => name.startsWith("base/"));
  return [
    `--model ${word(model, "MODEL")}`,
    ...(needsBase || given.base !== undefined ? [`--base ${word(given.base, "BASE_FOLDER")}`] : []),
    ...given.ignore.map((glob) => `--ignore ${word(glob, "GLOB")}`),
  ];
}

/** The reader may not have these, so they are named only if the report itself rests on them. */
const dataFlags = ({ given }: Report): string[] =>
  (["reference", "test", "train", "plan", "champion"] as const).flatMap((name) =>
    given[name] === undefined ? [] : [`--${name} ${word(given[name], name.toUpperCase())}`],
  );

/** To be run in the certificate's folder. */
export function verifyingCommand(report: Report): string {
  const allowed = kindsToAllow(report.summary).map((kind) => `--allow ${kind}`);
  const certificate = word(report.given.certificate, "CERTIFICATE");
  const files = [...keyFlags(report), ...modelFlags(report), ...dataFlags(report)];
  return ["tamecert verify", certificate, ...files, ...allowed].join(" ");
}

/** The goals bind the signer only if the reader brings a plan of their own. */
export function planAdvice({ summary: { test }, given }: Report): string[] {
  if (given.plan !== undefined || goalsIn(test?.results).length === 0) return [];
  const champion = test?.champion && given.champion === undefined ? ", and --champion with the model in use" : "";
  return [`To confirm that these are the goals that were agreed, add --plan with your own copy${champion}.`];
}

/** The sentence that introduces the command. */
export function verifyingAdvice(report: Report): string {
  const run = "run this in the folder that holds the certificate and the files that it names:";
  const [key] = keyFlags(report);
  if (key === "--no-signature") return `The certificate is unsigned. To check the rest, ${run}`;
  const saved = key === "--key SIGNER.pub" ? ", save it as SIGNER.pub," : ",";
  return `To verify, get the signer's public key from a source that you trust${saved} and ${run}`;
}
