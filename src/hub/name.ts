/** `hf://OWNER/NAME[@REVISION][/FILE]`. */
import { refuse } from "../base/errors.js";
import { quoted } from "../base/wording.js";

export interface HubName {
  repository: string;
  revision: string;
  /** A file or folder within it; empty for the whole. */
  path: string;
}

export const isHubName = (given: unknown): given is `hf://${string}` =>
  typeof given === "string" && /^hf:\/\//i.test(given);

const PART = String.raw`\w[\w.-]*`;
const NAME = new RegExp(`^hf://(${PART}/${PART})(?:@(refs/(?:pr|convert)/${PART}|[^/]+))?(?:/(.*?))?/*$`, "i");

/** No part of a name may lead out of the cache. */
export const isPlainPath = (path: string): boolean => path.split("/").every((part) => !/^\.{0,2}$|[\\\0]/.test(part));

export function parseHubName(text: string): HubName {
  const [, repository, spelled = "main", path = ""] = NAME.exec(text.trim()) ?? [];
  const revision = spelled.replace(/%2f/gi, "/");
  if (repository && isPlainPath(revision) && (path === "" || isPlainPath(path))) return { repository, revision, path };
  return refuse(
    "usage",
    `${quoted(text)} is not a hub name. Write hf://OWNER/NAME, with @REVISION and /FILE if you need them.`,
    text,
  );
}

export const showHubName = ({ repository, revision, path }: HubName): string =>
  `hf://${repository}@${revision}${path && `/${path}`}`;
