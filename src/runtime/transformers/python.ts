/** The Python process that runs workers/score.py, offline, in a folder that holds only the subjects. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import * as t from "io-ts";
import { phrase } from "../../../checker/base/index.js";
import { decode } from "../../base/codecs.js";
import { Refusal, refuse } from "../../base/errors.js";
import { linkInto, removedOnExit } from "../../base/scratch.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { option } from "../../options/table.js";

const OFFLINE = {
  ...{ HF_HUB_OFFLINE: "1", TRANSFORMERS_OFFLINE: "1", HF_HUB_DISABLE_TELEMETRY: "1", ORT_DISABLE_TELEMETRY: "1" },
  // No GPU, whose results differ by more than the margin, and no cache that could supply a missing file.
  ...{ CUDA_VISIBLE_DEVICES: "", HF_HUB_CACHE: "no-cache", PYTHONDONTWRITEBYTECODE: "1" },
};

/** What a reply starts with, as workers/score.py writes it. Any other line is a wrapper's or a library's. */
const REPLY = "tamecert-reply:";

const Failure = t.intersection([t.type({ error: t.string }), t.partial({ missing: t.string })]);

/** Python, or a package that it needs, is not there. */
export class NoRuntime extends Refusal {}

export class Python {
  readonly folder = mkdtempSync(join(tmpdir(), "tamecert-"));
  private readonly remove = removedOnExit(this.folder);
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly replies: AsyncIterator<string>;
  private readonly ended: Promise<unknown>;
  private complaints = "";

  constructor(
    private readonly command: string,
    files: readonly Source[],
    name = "score.py",
  ) {
    for (const file of files) linkInto(join(this.folder, "model"), file.name, file.path!);
    const script = join(
      dirname(createRequire(import.meta.url).resolve("tamecert/package.json")),
      "python/tamecert/workers",
      name,
    );
    const program = /[/\\]/.test(command) ? resolve(command) : command;
    this.child = spawn(program, [script], { cwd: this.folder, env: { ...process.env, ...OFFLINE } });
    this.ended = new Promise((done) => this.child.on("close", done).on("error", done));
    this.child.stdin.on("error", () => {});
    this.child.stderr.on("data", (text) => this.hear(text));
    this.replies = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  async ask<A>(method: string, given: object, codec: t.Type<A, unknown>): Promise<A> {
    this.child.stdin.write(`${JSON.stringify([method, given])}\n`);
    const reply: unknown = JSON.parse((await this.nextReply()) ?? (await this.gone()));
    if (!Failure.is(reply)) return decode(codec, reply, { what: "Python's reply", code: "internal" });
    if (reply.missing !== undefined) this.lacks(`lacks a package: ${reply.error.slice(0, 200)}`);
    return refuse("unsupported", `transformers can't run the model: ${reply.error.slice(0, 400).replace(/\.$/, "")}.`);
  }

  async close(): Promise<void> {
    await this.stop();
    this.remove();
  }

  private hear(text: string): void {
    this.complaints = `${this.complaints}${text}`.slice(-400);
  }

  private async nextReply(): Promise<string | undefined> {
    while (this.child.pid !== undefined) {
      const { value: line, done } = await this.replies.next();
      if (done) break;
      // What was printed before it may have had no line end.
      const start = line.indexOf(REPLY);
      if (start >= 0) return line.slice(start + REPLY.length);
      this.hear(`${line}\n`);
    }
    return undefined;
  }

  private stop(): Promise<unknown> {
    // A wrapper may not pass a signal on, but Python also ends with its input.
    this.child.stdin.end();
    // For a child that never started, Node may send the signal to our own process group.
    if (this.child.pid !== undefined) this.child.kill();
    return this.ended;
  }

  private async gone(): Promise<never> {
    const cause = await this.stop();
    if (cause instanceof Error) this.lacks("can't be started");
    const { signalCode, exitCode } = this.child;
    const isKilled = signalCode === "SIGKILL" || exitCode === 137;
    const said = this.complaints.trim().split("\n").at(-1) || "no message";
    const why = isKilled ? "it was killed, so it may have run out of memory" : said.replace(/\.$/, "");
    return refuse("unsupported", `${quoted(this.command)} stopped while running the model: ${why}.`);
  }

  private lacks(why: string): never {
    const install = "`pip install transformers torch`, with peft for an adapter, and pillow and torchvision for images";
    const message = phrase`A Hugging Face folder runs in your own transformers, and ${quoted(this.command)} ${why.replace(/\.$/, "")}. Run ${install}; or name another Python with ${option("python")}.`;
    throw new NoRuntime([{ code: "usage", message, at: option("python") }]);
  }
}
