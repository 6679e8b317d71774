/** How soon, and in how much memory, the checker refuses a certificate past each limit, and answers one just under them. */
import { writeFileSync } from "node:fs";
import { inputLimits } from "../../checker/format/limits.js";
import { limits } from "../../checker/kernel/index.js";
import { signer } from "../../scripts/vectors/sample.js";
import { DEAREST, PASSES } from "../inputs/dearest.js";
import { EXCESSES } from "../inputs/excesses.js";
import { pooledCertificate, pooledModel } from "../inputs/pools.js";
import { sideBySide } from "../measure.js";
import { type Case, tamecertCheck } from "../workshop.js";

const pastEach: Case = (workshop) =>
  Object.entries({ ...inputLimits, ...limits })
    .filter(([name]) => name in EXCESSES)
    .map(([name, most]) => {
      const excess = EXCESSES[name as keyof typeof EXCESSES];
      const file = workshop.input(`past-${name}-${most}.json`, (path) => writeFileSync(path, excess(most)));
      const command = tamecertCheck(file, "--no-signature", "--json");
      const prints = new RegExp(`"code":"limit"${name in limits ? `.*limit ${name} ` : ""}`);
      const [usage] = sideBySide([{ command, status: 1, prints }], workshop.method);
      return { work: `refuse past the limit \`${name}\``, usage, targets: { seconds: 1.5, megabytes: 300 } };
    });

const UNDER_LIMITS = { seconds: 10, megabytes: 512 };

const underAll: Case = (workshop) =>
  Object.entries(DEAREST).map(([name, [write, prints]]) => {
    const file = workshop.input(`dearest-${name.replaceAll(" ", "-")}.json`, (path) => writeFileSync(path, write()));
    const key = workshop.input("vectors.pub", (path) => writeFileSync(path, signer.pem));
    const signature = name.endsWith("signatures") ? ["--key", key] : ["--no-signature"];
    const command = tamecertCheck(file, ...signature, "--allow", "all", "--json");
    const [usage] = sideBySide([{ command, status: prints === PASSES ? 0 : 1, prints }], workshop.method);
    return { work: `answer the dearest file of ${name}`, usage, targets: UNDER_LIMITS };
  });

const pools: Case = (workshop) => {
  const file = workshop.input("dearest-pools.json", (path) => writeFileSync(path, pooledCertificate()));
  const model = workshop.input("dearest-pools.bin", (path) => writeFileSync(path, pooledModel()));
  const command = tamecertCheck(file, "--no-signature", "--allow", "all", "--model", model, "--json");
  const [usage] = sideBySide([{ command, prints: /"description":true/ }], workshop.method);
  return [{ work: "answer the dearest file of pools", usage, targets: UNDER_LIMITS }];
};

export const refusals: Case = (workshop) => [pastEach, underAll, pools].flatMap((each) => each(workshop));
