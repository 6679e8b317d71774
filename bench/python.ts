/** The Python that the baselines run in. */
import { succeeds } from "./measure.js";
import { Skipped } from "./workshop.js";

export const PYTHON = process.env.PYTHON ?? "python3";

export function demandModules(...modules: string[]): void {
  const found = `import importlib.util as u; assert all(map(u.find_spec, ${JSON.stringify(modules)}))`;
  if (!succeeds([PYTHON, "-c", found]))
    throw new Skipped(`it needs ${modules.join(", ")} in ${PYTHON}. Install them, or name another Python in $PYTHON`);
}
