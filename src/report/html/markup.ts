/** Markup is made only by the `html` tag, which escapes everything else that is put into it. */

export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function written(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(written).join("");
  return String(content).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export const html = (fixed: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(fixed.map((piece, index) => piece + written(contents[index])).join(""));

export const percent = (fraction: number): string => `${(100 * fraction).toFixed(2)}%`;

/** Lets a long name break after its dots and slashes, sooner than within a word. */
export const breakable = (text: string): Markup =>
  new Markup(
    text
      .split(/(?<=[./])(?=[a-z])/i)
      .map(written)
      .join("<wbr>"),
  );

/** A name from the certificate, kept apart so that its direction can't reorder the text around it. */
export const nameTag = (text: string, style: "name" | "detail" = "name"): Markup =>
  html`<bdi class="${style}">${breakable(text)}</bdi>`;

/** A line may not break within a flag. */
export const unbroken = (text: string): Content =>
  text.split(/(--[a-z-]{1,20})/).map((piece, index) => (index % 2 ? html`<span class="flag">${piece}</span>` : piece));
