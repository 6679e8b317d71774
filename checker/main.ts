import { runCheck } from "./node/command.js";

process.exitCode = await runCheck(process.argv.slice(2));
