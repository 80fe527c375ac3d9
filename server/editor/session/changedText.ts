// What is said of a note whose text has changed under its annotations. It names lines, and never words.
import { plural } from '../../core/base/plural';
import { firstEndingAfter, type Range } from '../../core/text/span';
import { isInDoubt, type MovedWork } from '../../project/work/movedWork';

const MOST_PLACES = 5;

/** Such as "lines 3 and 7 to 9". */
function linesOf(places: readonly Range[], text: string): string {
  const lineEnds = [...text.matchAll(/\r\n?|\n/g)].map(({ 0: { length }, index }) => ({
    start: index,
    end: index + length,
  }));
  const runs: [first: number, last: number][] = [];
  for (const { start, end } of places.toSorted((a, b) => a.start - b.start)) {
    const [first, last] = [start, end].map((offset) => firstEndingAfter(lineEnds, offset) + 1);
    const run = runs.at(-1);
    if (run && first <= run[1] + 1) run[1] = Math.max(run[1], last);
    else runs.push([first, last]);
  }
  const named = runs
    .slice(0, MOST_PLACES)
    .map(([first, last]) => (first === last ? `${first}` : `${first} to ${last}`));
  if (runs.length > MOST_PLACES) named.push('others');
  return `${runs.length === 1 && runs[0][0] === runs[0][1] ? 'line' : 'lines'} ${new Intl.ListFormat('en').format(named)}`;
}

export function describeChange({ placing: { map, isExact }, changed, misfit }: MovedWork, text: string): string {
  if (misfit) return misfit;
  const opening = 'The note has changed since it was annotated';
  if (map.isWhole && isExact) return `${opening}, but only in its line ends or spacing.`;
  if (!isExact) return `${opening}, and its annotations do not record where.`;
  const places = [...changed, ...map.gaps.map((start) => ({ start, end: start }))];
  return places.length > 0 ? `${opening}, in or near ${linesOf(places, text)}.` : `${opening}: sentences were moved.`;
}

export function describeOffer(moved: MovedWork): string {
  const { kept, lost } = moved;
  if (isInDoubt(moved)) return '"Resume on Changed Text" lists the words that may still fit, for you to check.';
  const moves = lost > 0 ? `${kept} of ${plural(kept + lost, 'annotation')}` : 'every annotation';
  return `"Resume on Changed Text" moves ${moves} to the new text, and keeps the old files.`;
}

export function describeOutcome({ kept, lost, reopened }: MovedWork): string {
  return [
    `Moved ${plural(kept, 'annotation')} to the new text.`,
    lost > 0 && `${lost} had no place there.`,
    reopened.length > 0 && `${plural(reopened.length, 'sentence is', 'sentences are')} to be reviewed again.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** For work that this one starts from, which is moved only as it is read. */
export function describeSource(moved: MovedWork): string | undefined {
  const { annotator, lost, reopened } = moved;
  if (isInDoubt(moved)) return `The work of ${annotator} does not fit the note's text, and is left out.`;
  if (lost + reopened.length === 0) return undefined;
  return `The work of ${annotator} was done before the note changed. It lacks ${plural(lost, 'annotation')} here, and says nothing of ${plural(reopened.length, 'sentence')}.`;
}
