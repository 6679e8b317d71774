/** The hub's own client, under its usual variables. This is the only code that uses the network. */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type * as Hub from "@huggingface/hub";
import { isCommit, type RemoteFile } from "./cache.js";
import { type HubName, isPlainPath } from "./name.js";

const isSet = (name: string): boolean => /^(1|on|yes|true)$/i.test(process.env[name] ?? "");

export const isOffline = (): boolean => isSet("HF_HUB_OFFLINE") || isSet("TRANSFORMERS_OFFLINE");

function tokenOf({ env }: NodeJS.Process): string | undefined {
  if (isSet("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return undefined;
  const home = env.HF_HOME ?? join(env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "huggingface");
  const saved = env.HF_TOKEN_PATH ?? join(home, "token");
  return (
    (env.HF_TOKEN || env.HUGGING_FACE_HUB_TOKEN || (existsSync(saved) ? readFileSync(saved, "utf8") : "")).trim() ||
    undefined
  );
}

export class HubClient {
  readonly endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  hasAnswered = false;
  private readonly settings: { hubUrl: string; fetch: typeof fetch };

  constructor(
    private readonly hub: typeof Hub,
    private readonly name: HubName,
    signal: AbortSignal | undefined,
  ) {
    const token = tokenOf(process);
    // The client would refuse a mirror's token, which need not start as the hub's do.
    const authorised: typeof fetch = (url, init) => {
      const headers = new Headers(init?.headers);
      if (token && new URL(String(url)).origin === new URL(this.endpoint).origin)
        headers.set("authorization", `Bearer ${token}`);
      return fetch(url, { ...init, headers, signal });
    };
    this.settings = { hubUrl: this.endpoint, fetch: authorised };
  }

  async commit(): Promise<string> {
    const { repository: name, revision } = this.name;
    const { sha } = await this.hub.modelInfo({ ...this.settings, name, revision, additionalFields: ["sha"] });
    if (!isCommit(sha)) throw new Error("it gave no commit");
    this.hasAnswered = true;
    return sha;
  }

  async files(commit: string): Promise<RemoteFile[]> {
    const files: RemoteFile[] = [];
    for await (const { type, path, size, oid, lfs } of this.hub.listFiles({
      ...this.settings,
      repo: this.name.repository,
      revision: commit,
      recursive: true,
    })) {
      const digest = lfs?.oid ?? oid ?? "";
      if (type === "file" && isPlainPath(path) && /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(digest))
        files.push({ path, size, digest });
    }
    return files;
  }

  /** The listing has said all there is to know of the file, so the client need not ask again, which some mirrors can't answer. */
  async *download(commit: string, { path, size, digest }: RemoteFile): AsyncIterable<Uint8Array> {
    const { repository: repo } = this.name;
    const url = `${this.endpoint}/${repo}/resolve/${commit}/${path.split("/").map(encodeURIComponent).join("/")}`;
    const blob = await this.hub.downloadFile({
      ...this.settings,
      repo,
      path,
      revision: commit,
      xet: false,
      downloadInfo: { size, etag: digest, url },
    });
    yield* blob!.stream() as unknown as AsyncIterable<Uint8Array>;
  }
}
