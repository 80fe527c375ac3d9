// Tells the line ends that an author typed from those that hard wrapping put in.

const LINE = /^([^\r\n\u2028\u2029]*)(\r\n|\r|\n)(?=[ \t]*(\S*))/gm;
const NARROWEST = 50;
const WIDEST = 132;
/** It takes this many full lines to conclude that a text is hard-wrapped. */
const FEWEST_FULL_LINES = 3;
const LIST_ITEM = /^(?:[-*•#]|\d+[.)]$|\[(?:start|end|meta))/i;
const FIELD = /^[ \t]*\p{Lu}[\p{L} /-]{0,30}:(?:\s|$)/u;
const PRESCRIPTION = /^[ \t]*(?:[\p{L}/-]+ ){1,3}[\d.]+ ?(?:mg|mcg|g|units?|meq)\b/iu;
const UNFINISHED =
  /(?:,|\b(?:a|an|the|of|in|on|at|to|for|with|by|from|and|or|but|that|which|is|was|were|has|had|her|his))$/;
const SENTENCE_END = /[\p{L}\d)%]{2}[.!?](?:\s|$)/u;
/** A wrapped sentence ends within this many characters. */
const REACH = 600;

/** Fields and list items can fill their lines too. Prose shows itself by an unfinished line, or by a full stop soon after. */
function isProse(line: string, following: string): boolean {
  if (UNFINISHED.test(line.trimEnd().slice(-8))) return true;
  if (FIELD.test(following) || (PRESCRIPTION.test(line) && PRESCRIPTION.test(following))) return false;
  return SENTENCE_END.test(`${line} ${following.split(/\n\s*\n|\r\s*\r/)[0]}`);
}

/** The text with wrapping's line ends turned into as many spaces, so that offsets stay the same. */
export function unwrap(text: string): string {
  const lines = [...text.matchAll(LINE)];
  const width = lines.reduce(
    (widest, [, line]) => (line.startsWith('[') ? widest : Math.max(widest, line.trimEnd().length)),
    0,
  );
  const isFull = (line: string, nextWord: string): boolean =>
    nextWord !== '' && line.trimEnd().length + 1 + nextWord.length > width;
  const isWrapped =
    width >= NARROWEST &&
    width <= WIDEST &&
    lines.filter(([, line, , next]) => isFull(line, next) && /[\w,]$/.test(line.trimEnd())).length >= FEWEST_FULL_LINES;

  return text.replace(LINE, (whole: string, line: string, lineEnd: string, next: string, at: number) => {
    const runsOn = line.length >= NARROWEST && !/[.!?:\]]$/.test(line.trimEnd()) && /^[\p{Ll}(]/u.test(next);
    const soft = (runsOn || (isWrapped && isFull(line, next))) && !LIST_ITEM.test(next) && !line.startsWith('[meta');
    const end = at + whole.length;
    return soft && isProse(line, text.slice(end, end + REACH)) ? line + ' '.repeat(lineEnd.length) : whole;
  });
}
