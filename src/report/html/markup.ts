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
