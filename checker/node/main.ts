import { runCheck } from "./command.js";

const status = await runCheck(process.argv.slice(2));
// Left to itself, Node would first wait for its compiler's threads.
process.stderr.write("", () => process.stdout.write("", () => process.exit(status)));
