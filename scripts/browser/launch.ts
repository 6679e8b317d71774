/** Starts a browser that can reach no host and reports to nobody. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, launch } from "puppeteer-core";

export const BROWSERS = ["chromium", "firefox"] as const;
export type BrowserName = (typeof BROWSERS)[number];

function onPath(names: readonly [string, ...string[]]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert(found, `${names[0]} is not on PATH. On Debian: apt-get install ${names[0]}`);
  return found;
}

const FIREFOX_SERVICES = [
  "toolkit.telemetry.enabled",
  "datareporting.policy.dataSubmissionEnabled",
  "datareporting.healthreport.uploadEnabled",
  "app.normandy.enabled",
  "network.captive-portal-service.enabled",
  "network.connectivity-service.enabled",
];

export function start(name: BrowserName): Promise<Browser> {
  if (name === "firefox") {
    const off = Object.fromEntries(FIREFOX_SERVICES.map((service) => [service, false]));
    const extraPrefsFirefox = { ...off, "network.dns.disabled": true };
    return launch({ browser: "firefox", executablePath: onPath(["firefox-esr", "firefox"]), extraPrefsFirefox });
  }
  const args = [
    ...["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"],
    "--host-resolver-rules=MAP * ~NOTFOUND",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  return launch({ executablePath: onPath(["chromium", "chromium-browser"]), args });
}
