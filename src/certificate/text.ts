import canonicalize from "canonicalize";
import type { Certificate } from "../../checker/format/index.js";
import { PAYLOAD_TYPE } from "../../checker/input/index.js";

/** Short values, and each step, stand on one line. */
const LINE = 100;

const inline = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${fieldsOf(value, inline).join(", ")}}`;
};

function fieldsOf(object: object, show: (value: unknown) => string): string[] {
  return Object.entries(object).flatMap(([key, value]) =>
    value === undefined ? [] : [`${JSON.stringify(key)}: ${show(value)}`],
  );
}

const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null;

function indented(value: unknown, margin: string): string {
  if (isScalar(value) || "rule" in (value as object)) return inline(value);
  const inner = `${margin} `;
  const show = (item: unknown): string => indented(item, inner);
  const [open, items, close] = Array.isArray(value)
    ? ["[", value.map(show), "]"]
    : ["{", fieldsOf(value as object, show), "}"];
  const isShort =
    items.reduce((length, item) => length + item.length, 0) <= LINE && !items.some((item) => item.includes("\n"));
  if (isShort || (Array.isArray(value) && value.every(isScalar))) return `${open}${items.join(", ")}${close}`;
  return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${margin}${close}`;
}

/** A certificate as its file holds it. */
export const certificateText = (certificate: Certificate): string => `${indented(certificate, "")}\n`;

/** The same statement and signatures as a DSSE envelope. */
export function envelopeText({ statement, signatures }: Certificate): string {
  const payload = Buffer.from(canonicalize(statement)!).toString("base64");
  return `${JSON.stringify({ payloadType: PAYLOAD_TYPE, payload, signatures })}\n`;
}
