import { closest } from "fastest-levenshtein"

/** A sentence that offers the nearest of `names`. */
export const didYouMean = (wrong: string, names: ReadonlyArray<string>): string =>
  names.length === 0 ? "" : `Did you mean "${closest(wrong.slice(0, 200), names)}"?`
