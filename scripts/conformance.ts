/** Runs ONNX's own test cases, and lists each one that doesn't match. Fails if any is neither matched nor refused. */
import { readCases } from "./conformance/cases.js";
import { judge, VERDICTS } from "./conformance/judge.js";

const [path, filter = "."] = process.argv.slice(2);
if (!path) {
  console.error("Usage: tsx scripts/conformance.ts FOLDER|ARCHIVE.tar.gz [PATTERN]");
  process.exit(2);
}

const judgements = readCases(path, new RegExp(filter)).map(judge);
const groups = VERDICTS.map((verdict) => ({ verdict, cases: judgements.filter((one) => one.verdict === verdict) }));
for (const { name, verdict, detail } of groups.flatMap((group) => group.cases)) {
  if (detail) console.log(`${verdict} ${name}: ${detail}`);
}
console.log(groups.map(({ verdict, cases }) => `${cases.length} ${verdict}`).join(", "));
process.exitCode = judgements.some(({ verdict }) => verdict === "failed") ? 1 : 0;
