/** Decodes RFC 4648 base64, standard or URL-safe, with or without padding. Anything else gives `undefined`. */
export function decodeBase64(text: string): Uint8Array | undefined {
  const padding = text.endsWith("==") ? 2 : Number(text.endsWith("="));
  const body = text.slice(0, text.length - padding);
  const inOneAlphabet = !/[^A-Za-z0-9+/]/.test(body) || !/[^A-Za-z0-9_-]/.test(body);
  if (!inOneAlphabet || body.length % 4 === 1 || (padding > 0 && text.length % 4 !== 0)) return undefined;

  const standard = body.replaceAll("-", "+").replaceAll("_", "/");
  const tail = standard.slice(standard.length - (standard.length % 4));
  const hasStrayBits = !btoa(atob(tail)).startsWith(tail);
  if (hasStrayBits) return undefined;

  const binary = atob(standard);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
