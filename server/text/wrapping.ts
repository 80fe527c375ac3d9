// Tells the line ends that an author typed from those that hard wrapping put in.

const LINE = /^([^\r\n\u2028\u2029]*)(\r\n|\r|\n)(?=[ \t]*(\S*))/gm;
const NARROWEST = 50;
const WIDEST = 132;
/** Fewer full lines than this may be chance. */
const FEWEST_FULL_LINES = 3;
const LIST_ITEM = /^(?:[-*•#]|\d+[.)]$|\[(?:start|end|meta))/i;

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

  return text.replace(LINE, (whole: string, line: string, lineEnd: string, next: string) => {
    const runsOn = line.length >= NARROWEST && !/[.!?:\]]$/.test(line.trimEnd()) && /^[\p{Ll}(]/u.test(next);
    const soft = (runsOn || (isWrapped && isFull(line, next))) && !LIST_ITEM.test(next) && !line.startsWith('[meta');
    return soft ? line + ' '.repeat(lineEnd.length) : whole;
  });
}
