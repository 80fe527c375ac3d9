// The document time that a note's header declares.
import type { Mention } from '../annotation/annotations';
import { memoize } from '../base/memoize';
import { extent, overlaps, spanText } from '../text/span';
import { MONTH, ORDERS, readDate } from './calendar';
import { readAlone, tableDay, type Dating } from './dating';
import { plainWords } from './plainWords';
import { dayOf } from './value';

const THYME_HEADER = /^(\s*\[meta\s[^\]\r\n]*?\bstart_date=")([^"\r\n]+)"/i;
const HEADER_CHARACTERS = 1500;

const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:\d{4}|'?\d\d)`;
const DATE = [
  String.raw`\d{1,4}[/.-]\d\d?[/.-](?:\d{4}|\d\d?)`,
  String.raw`\d{8}`,
  String.raw`${MONTH}\.?[ /-]*${DAY},?[ /-]+${YEAR}`,
  String.raw`${DAY}(?: of)?[ /.-]*${MONTH}[.,]?[ /-]*${YEAR}`,
  String.raw`\d{4}[ /-]${MONTH}[ /-]\d\d?`,
].join('|');
const WEEKDAY = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?`;
/** The start of a line, of a column, or of what follows another field's value. */
const FIELD = String.raw`(?<=^[\s\uFEFF*#]*|(?<!birth|admission|admit|due)(?:[ \u00A0]{2}|\t|[|;,\d] ))`;
const ENCOUNTER = 'service|visit|encounter|note|consult(?:ation)?|clinic|appointment|dictation|report|letter|document';
const dateOf = (what: string): string => `date(?:/time)? of (?:the )?(?:${what})|(?:${what}) date(?:/time)?`;

/** The start of a history, as in "3/4/19: Biopsy" or "3/4/19 to 5/6/19". */
const DATED_ITEM = String.raw`(?:${DATE}) *(?:: *[a-z]|(?:[-–—]|to|through|thru|until) *(?:${DATE}|present|current))`;

/** The surest first. The dates of a birth and of an admission are never the note's. */
const LABELS = [
  String.raw`(?<!\b(?:last|next|previous|prior|first) )\b(?:${dateOf(ENCOUNTER)}|d\.?o\.?s\b\.?|today's date)`,
  String.raw`(?<!\b(?:expected|estimated|anticipated|planned|last|previous) )\b(?:${dateOf('discharge')})`,
  String.raw`${FIELD}date(?: ?(?:/|&|and) ?time| seen)?`,
  `${FIELD}(?:${dateOf('exam(?:ination)?|study|procedure|operation|surgery|evaluation')})(?= *:)`,
  String.raw`(?<![^\s\uFEFF]\s*)(?=.{6,40}$)(?!${DATED_ITEM})`,
].map((label) => new RegExp(String.raw`(?:${label})[\s:*=-]*(?:\[\*\*)?${WEEKDAY}(${DATE})(?![\d/])`, 'dgim'));

/** The dates of procedures, of a "Date:" in mid-line, and of a first line that goes on in words may be those of a history. */
const GUESS =
  /(?:(?:exam(?:ination)?|study|procedure|operation|surgery|evaluation)(?: date(?:\/time)?)?|\S[ \u00A0\t]+date)[\s:*=[-]*$/i;
const SURE = new RegExp(`(?:${dateOf(`${ENCOUNTER}|discharge`)}|today's date)[\\s:*=[-]*$`, 'i');

function isFullDate(words: string): boolean {
  const dates = ORDERS.map((order) => readDate(plainWords(words), order));
  return dates.some((date) => date?.year !== undefined && date.day !== undefined);
}

function findIn(header: string): Mention | undefined {
  const at = (start: number, end: number): Mention => ({ type: 'DOCTIME', span: [{ start, end }] });
  const thyme = THYME_HEADER.exec(header);
  if (thyme) return at(thyme[1].length, thyme[1].length + thyme[2].length);
  for (const label of LABELS) {
    const found = [...header.matchAll(label)].find(([, date]) => isFullDate(date));
    if (found?.indices) return at(...found.indices[1]);
  }
  return undefined;
}

const foundIn = memoize(findIn, 16);

/** A field that is only a guess at the note's date is none where notes.csv gives another. */
export function docTimeOf(text: string, dating: Dating = {}): Mention | undefined {
  const found = foundIn(text.slice(0, HEADER_CHARACTERS));
  const inTable = found && tableDay(dating);
  if (!found || !inTable) return found;
  const label = text.slice(0, found.span[0].start);
  const isInWords = !/\S/.test(label) && /^.*[a-z]{4}/i.test(text.slice(found.span[0].end));
  const isGuess = isInWords || (GUESS.test(label) && !SURE.test(label));
  return isGuess && !namesDay(spanText(found.span, text), inTable, dating) ? undefined : found;
}

/** In either order of day and month, unless the project has set one. */
export function namesDay(words: string, day: string, { order }: Dating): boolean {
  return (order ? [order] : ORDERS).some((each) => dayOf(readAlone(words, each, day)) === day);
}

/** The header's date takes the place of whatever was found on its words. */
export function withDocTime(text: string, found: readonly Mention[], dating?: Dating): readonly Mention[] {
  const docTime = docTimeOf(text, dating);
  return docTime ? [docTime, ...found.filter(({ span }) => !overlaps(extent(span), docTime.span[0]))] : found;
}
