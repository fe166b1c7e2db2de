export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[], most: number): string {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** The offsets at which `name` stands as a whole word. An escaped line end before it, as in JSON, is no part of one. */
export function occurrences(text: string, name: string): number[] {
  if (!text.includes(name)) return [];
  const letter = String.raw`[\p{L}\p{N}_$]`;
  const word = new RegExp(String.raw`(?:(?<!${letter})|(?<=\\[nt]))${escapeRegExp(name)}(?!${letter})`, "gu");
  return [...text.matchAll(word)].map((match) => match.index);
}
