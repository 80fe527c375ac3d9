// Tells the full stop of a sentence from that of an abbreviation, an initial or a list's number.

const ending = (words: string): RegExp => new RegExp(`(?<![\\p{L}.])(?:${words.split(' ').join('|')})\\.$`, 'iu');

const NEVER_ENDS =
  /(?<![\p{L}.])(?:Drs?|dr|DR|Mr|Mrs|Ms|MR|MRS|Prof|St|vs|Figs?|fig|cf|[Aa]pprox|[Ee]\.g|[Ii]\.e|eg|ie)\.$/u;
const BEFORE_A_NUMBER = ending('jan feb mar apr jun jul aug sept? oct nov dec no nos ref vol ca');
/** Routes, hours and weekdays stand before names, as in "i.v. Lasix" and "9 a.m. Tuesday". */
const BEFORE_A_NAME = ending(
  String.raw`q i\.v i\.m p\.o s\.c s\.l a\.m p\.m u\.s mon tues? wed thur?s? fri inj tab al`,
);
const ABBREVIATION = new RegExp(
  String.raw`(?:\.|(?<![\p{L}\p{N}/'’])\p{L}|(?<!\p{L})(?:q\.?\d+h|mg|mcg|ml|cc|cm|mm|kg|gm|lbs?|oz|tabs|caps?|hrs?|mins?|wks?|mos?|yrs?|pt|etc|spp?|subsp|incl|esp|resp|temp|abd|neg|pos|dept|appt|hosp|max|min|ext|inf|sup|ant|post|lat|bilat|rt|lt))\.$`,
  'iu',
);
const LIST_NUMBER = /(?:^\W*(?:\d\d?|\p{L})|:\s+1)\.$/u;
const INITIAL = /(?:^|[\s(])\p{Lu}\.$/u;
/** After these words a capital letter is a grade or a type, not a person's initial. */
const GRADED =
  /(?:(?<!\p{L})(?!(?:by|with|to|and|of|for|from) )\p{Ll}\p{L}*|Hepatitis|Hep|Vitamin|Vit|Stage|Grade|Type|Class) \p{Lu}\.$/u;
const OPENER =
  /^(?:He|She|They|We|I|It|His|Her|The|This|There|These|A|An|No|Patient|Pt|On|In|At|After|However|Then)\b(?!\.)/;

/** `before` ends with the stop, and starts with the sentence if that is near. `after` starts with the next word. */
export function isFullStop(before: string, after: string): boolean {
  const startsLow = /^\p{Ll}/u.test(after);
  if (!before.endsWith('.')) return !startsLow;
  if (NEVER_ENDS.test(before) || LIST_NUMBER.test(before)) return false;
  if (BEFORE_A_NUMBER.test(before)) return /^\p{Lu}/u.test(after) || (startsLow && /\bno\.$/i.test(before));
  if (BEFORE_A_NAME.test(before)) return OPENER.test(after);
  if (startsLow) return !ABBREVIATION.test(before);
  return !INITIAL.test(before) || GRADED.test(before) || OPENER.test(after);
}
