/** Edits between two words. Unlike in plain Levenshtein distance, swapped neighbours are one edit and case is none. */
export function editDistance(from: string, to: string): number {
  const [a, b] = [from.toLowerCase(), to.toLowerCase()];
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_value, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replace = (previous[j - 1] as number) + Number(a[i - 1] !== b[j - 1]);
      const swap = j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (older[j - 2] as number) + 1 : replace;
      row.push(Math.min(replace, swap, (previous[j] as number) + 1, (row[j - 1] as number) + 1));
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length] as number;
}

/** The candidates that `word` may be a slip for, likeliest first. */
export function nearest(word: string, candidates: Iterable<string>): string[] {
  const allowed = Math.max(2, Math.floor(word.length / 3));
  const lower = word.toLowerCase();
  const scored: [string, number][] = [];
  for (const candidate of candidates) {
    const gap = Math.abs(candidate.length - word.length);
    const distance = gap <= allowed ? editDistance(word, candidate) : gap;
    if (distance <= allowed) scored.push([candidate, distance]);
    else if (word.length >= 3 && candidate.toLowerCase().includes(lower)) scored.push([candidate, allowed + gap]);
  }
  return scored.sort((a, b) => a[1] - b[1]).map(([candidate]) => candidate);
}

/** The remedy for an unknown word: the nearest known one, or else all of them. */
export function suggest(word: string, known: readonly string[], spell = (name: string): string => name): string {
  const [best] = nearest(word, known);
  return best === undefined ? `use one of ${known.map(spell).join(", ")}` : `did you mean ${spell(best)}?`;
}
