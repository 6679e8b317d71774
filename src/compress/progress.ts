import { setImmediate } from "node:timers/promises";
import type { Watch } from "../../checker/base/index.js";
import { stopIfAborted } from "../base/errors.js";

/** Says how far some work is, from 0 to 1, and lets a signal in. */
export type Report = (share: number, activity: string) => Promise<void>;

export const reportTo =
  ({ onProgress, signal }: Watch): Report =>
  async (share, activity) => {
    onProgress?.({ done: Math.min(share, 0.999), total: 1, activity });
    await setImmediate();
    stopIfAborted(signal);
  };

/** For work that is the stretch from `start` to `end` of the whole. */
export const within =
  (report: Report, start: number, end: number): Report =>
  (share, activity) =>
    report(start + Math.min(1, share) * (end - start), activity);
