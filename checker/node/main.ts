import { runCheck } from "./command.js";
import { guardOutput } from "./output.js";

guardOutput();
const status = await runCheck(process.argv.slice(2));
// Left to itself, Node would first wait for its compiler's threads. A failed write is reported before this.
process.stderr.write("", () => process.stdout.write("", () => setImmediate(() => process.exit(status))));
