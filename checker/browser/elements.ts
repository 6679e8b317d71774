/** Text enters the page only as text nodes, never as markup. */

export const byId = <Found extends HTMLElement = HTMLElement>(id: string): Found =>
  document.getElementById(id) as Found;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Short enough for the narrowest screen. A digest is no number, and may break. */
const NUMBER = /((?<![\w.,])\d[\d,.]{0,20}(?:e[+-]?\d{1,6})?(?:%| [kMGTP]B)?(?!\w))/;

/** Text in which no number breaks across lines. */
export const prose = (text: string): (Node | string)[] =>
  text.split(NUMBER).map((part, index) => (index % 2 === 0 ? part : element("span", { className: "number" }, part)));
