import type { Spelling } from "../base/phrase.js";

/** An option by the words that stand beside its control on the page, whose id is the option's name. */
export const asLabel: Spelling = ({ option, value }) => {
  const control = document.getElementById(option);
  const label = control?.matches('[type="file"], fieldset')
    ? control.closest("fieldset")?.querySelector("legend")
    : control?.closest("label")?.querySelector("span");
  const name = `"${label?.textContent?.trim() ?? option}"`;
  if (typeof value !== "string" && !Array.isArray(value)) return name;
  const words = [value].flat().map((word) => `"${word}"`);
  return `${option === "allow" ? "a tick at " : ""}${words.join(", ")} under ${name}`;
};
