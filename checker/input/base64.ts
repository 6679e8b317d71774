/** Characters decoded at a time, so that a large payload is never copied whole. A multiple of 4. */
const CHUNK = 2 ** 16;

const standard = (text: string): string => text.replaceAll("-", "+").replaceAll("_", "/");

/** Decodes RFC 4648 base64, standard or URL-safe, with or without padding. Anything else gives `undefined`. */
export function decodeBase64(text: string): Uint8Array | undefined {
  const padding = text.endsWith("==") ? 2 : Number(text.endsWith("="));
  const body = text.slice(0, text.length - padding);
  const inOneAlphabet = !/[^A-Za-z0-9+/]/.test(body) || !/[^A-Za-z0-9_-]/.test(body);
  if (!inOneAlphabet || body.length % 4 === 1 || (padding > 0 && text.length % 4 !== 0)) return undefined;

  const tail = standard(body.slice(body.length - (body.length % 4)));
  const hasStrayBits = !btoa(atob(tail)).startsWith(tail);
  if (hasStrayBits) return undefined;

  const bytes = new Uint8Array(Math.floor((3 * body.length) / 4));
  for (let start = 0, length = 0; start < body.length; start += CHUNK) {
    const binary = atob(standard(body.slice(start, start + CHUNK)));
    for (let index = 0; index < binary.length; index++) bytes[length++] = binary.charCodeAt(index);
  }
  return bytes;
}
