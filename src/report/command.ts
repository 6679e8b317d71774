/** The command that verifies a certificate, for a reader to paste into a shell. */
import { isFolderOfWeights } from "../../checker/format/index.js";
import { kindsToAllow, type Report } from "./report.js";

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
function modelFlags({ certificate, summary: { subjects }, given }: Report): string[] {
  const isFolder = isFolderOfWeights(certificate.statement.predicate.import);
  const hasBase = isFolder && subjects.some(({ name }) => name.startsWith("base/"));
  return [
    `--model ${isFolder ? "." : word(subjects[0]!.name, "MODEL")}`,
    ...(hasBase ? ["--base BASE_FOLDER"] : []),
    ...(isFolder ? given.ignore.map((glob) => `--ignore ${word(glob, "GLOB")}`) : []),
  ];
}

export function verifyingCommand(report: Report): string {
  const allowed = kindsToAllow(report.summary).map((kind) => `--allow ${kind}`);
  const certificate = word(report.given.certificate, "CERTIFICATE");
  return ["tamecert verify", certificate, ...keyFlags(report), ...modelFlags(report), ...allowed].join(" ");
}

/** The sentence that introduces the command. */
export function verifyingAdvice(report: Report): string {
  const signer = keyFlags(report).includes("--no-signature")
    ? "The certificate is unsigned."
    : "Get the signer's public key from a source that you trust.";
  return `${signer} In the model's folder, with the certificate beside it, run:`;
}
