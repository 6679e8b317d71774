/** Levenshtein's distance. */
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min(row[j + 1]! + 1, next[j]! + 1, row[j]! + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length]!;
}

const MOST_LISTED = 30;
const bare = (word: string): string =>
  word
    .slice(0, 80)
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** A sentence that offers the known word nearest to a wrong one, or else lists them. */
export function suggestion(wrong: string, known: readonly string[]): string {
  const typed = bare(wrong);
  const [nearest] = known
    .map((word) => ({ word, distance: editDistance(typed, bare(word)) }))
    .filter(({ distance }) => distance <= Math.ceil(typed.length / 3) && distance < typed.length)
    .sort((a, b) => a.distance - b.distance);
  if (nearest) return `Did you mean "${nearest.word}"?`;
  const listed = known.slice(0, MOST_LISTED).map((word) => `"${word.slice(0, 80)}"`);
  return `The choices are ${listed.join(", ")}${known.length > MOST_LISTED ? " and others" : ""}.`;
}
