/** How soon, and in how much memory, the checker refuses a certificate past each limit. */
import { writeFileSync } from "node:fs";
import { inputLimits } from "../../checker/format/limits.js";
import { limits } from "../../checker/kernel/index.js";
import { EXCESSES } from "../inputs/excesses.js";
import { sideBySide } from "../measure.js";
import { type Case, tamecertCheck } from "../workshop.js";

export const refusals: Case = (workshop) =>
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
