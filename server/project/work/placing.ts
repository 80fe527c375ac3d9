// Where the offsets of someone's work lie in a note whose text has changed, and how sure that is.
import { parseEntityKey, type Entity } from '../../core/annotation/annotations';
import { cutsWord, misalignment } from '../../core/annotation/checks';
import { addTo } from '../../core/base/collections';
import { sentenceAt, sentencesOf } from '../../core/text/sentences';
import { fitsText, formatSpan, parseSpan, type Range } from '../../core/text/span';
import { fingerprintOf, TextMap, type Fingerprint } from '../../core/text/textMap';
import { digest } from '../../storage/files';
import { recordsOf, type DecisionsFile } from './decisionsFile';
import { passageDigester } from './noteText';
import { wordsDigest } from './storedWork';

/** By an earlier range as Anafora spells it, its place now. */
type Places = ReadonlyMap<string, Range | undefined>;

export interface Placing {
  readonly map: TextMap;
  /** Annotated words that have a place although their sentence does not stand. */
  readonly words: Places;
  /** False for work without digests of passages, where the map is only as much as nothing speaks against. */
  readonly isExact: boolean;
  /** Earlier ranges that no digest speaks for. Only a person can say whether their places have the right words. */
  readonly doubtful: readonly Range[];
}

const MOST_TRIES = 512;
const LONGEST_HEADING = 2000;

const nameOf = (range: Range): string => formatSpan([range]);

export function placeOf({ map, words }: Placing, range: Range): Range | undefined {
  return map.move(range) ?? words.get(nameOf(range));
}

/** The text as it is, and then with each kind of line end, with and without a byte order mark. */
export function respellings(text: string): string[] {
  const bare = text.replace(/^\uFEFF/, '');
  const converted = [bare, ...['\n', '\r\n', '\r'].map((lineEnd) => bare.replace(/\r\n?|\n/g, lineEnd))];
  return [...new Set([text, ...converted.flatMap((each) => [each, `\uFEFF${each}`])])];
}

interface Words {
  readonly ranges: readonly Range[];
  readonly digest: string;
}

function recordedWords(recorded: DecisionsFile | undefined): Words[] {
  return recordsOf(recorded, 'words').flatMap((words) =>
    words.spans ? [{ ...words, ranges: parseSpan(words.spans) }] : [],
  );
}

/** Supposes one edit in each stretch that changed, and tries it between each two words until their digest comes out right. */
function findWords(map: TextMap, { ranges, digest: expected }: Words, text: string): Places {
  const stretches = new Map<number, { name: string; places: Range[] }[]>();
  for (const range of ranges.filter((each) => !map.move(each)).sort((a, b) => a.start - b.start)) {
    const { stretch, places } = map.guesses(range);
    addTo(stretches, stretch, { name: nameOf(range), places });
  }
  const isPossible = (place: Range): boolean => fitsText([place], text) && !cutsWord([place], text);
  let tries: [name: string, place: Range][][] = [[]];
  for (const words of stretches.values()) {
    const unfit = words.findIndex(({ places }) => !isPossible(places[0]));
    const first = words.findLastIndex(({ places }) => !isPossible(places[1])) + 1;
    const hasMoved = nameOf(words[0].places[0]) !== nameOf(words[0].places[1]);
    const count = Math.min(hasMoved ? Infinity : 1, (unfit < 0 ? words.length : unfit) - first + 1);
    if (count < 1 || count * tries.length > MOST_TRIES) return new Map();
    const splits = Array.from({ length: count }, (_, i) =>
      words.map(({ name, places }, nth): [string, Range] => [name, places[nth < first + i ? 0 : 1]]),
    );
    tries = tries.flatMap((before) => splits.map((split) => [...before, ...split]));
  }
  for (const places of tries.map((entries) => new Map(entries))) {
    const moved = ranges.map((range) => map.move(range) ?? (places.get(nameOf(range)) as Range));
    if (wordsDigest(moved, text) === expected) return places;
  }
  return new Map();
}

/** Without digests of passages, the offsets stay as they are but for line ends, up to the first that no longer fits. */
function placeByOffsets(text: string, recorded: DecisionsFile | undefined, entities: readonly Entity[]): Placing {
  const words = recordedWords(recorded);
  const marked = entities.flatMap(({ span }) => span);
  const all = [
    ...marked,
    ...recordsOf(recorded, 'rejectEntity').flatMap(({ entity }) => parseEntityKey(entity).span),
    ...recordsOf(recorded, 'reviewed'),
    ...recordsOf(recorded, 'skipped'),
  ];
  const [{ earlier, isProven, misfits }] = respellings(text)
    .map((earlier) => ({
      earlier,
      isProven: words.every(({ ranges, digest: expected }) => wordsDigest(ranges, earlier) === expected),
      misfits: all.filter((range) => !fitsText([range], earlier) || cutsWord([range], earlier)),
    }))
    .sort((a, b) => Number(b.isProven) - Number(a.isProven) || a.misfits.length - b.misfits.length);

  const proven = isProven ? words.flatMap(({ ranges }) => ranges) : [];
  const provenNames = new Set(proven.map(nameOf));
  // A few odd spans are normal in a file from elsewhere, whose line ends are all that changed.
  const isExplained = !recorded && earlier !== text && !misalignment({ entities, links: [] }, earlier);
  const starts = misfits.flatMap((range) => (isExplained || provenNames.has(nameOf(range)) ? [] : range.start || 0));
  const sentences = sentencesOf(earlier);
  const sentenceOf = (offset: number): Range => sentences.at(sentenceAt(sentences, offset)) ?? { start: 0, end: 0 };
  // Some word is now another, and nothing says which. No sentence then counts as standing.
  const isReplaced = !isProven && starts.length === 0;
  const limit =
    starts.length > 0
      ? sentenceOf(starts.reduce((a, b) => Math.min(a, b))).start
      : sentenceOf(all.reduce((last, { end }) => Math.max(last, end - 1), 0)).end;
  const whole = TextMap.ofRespaced(earlier, text);
  return {
    map: isExplained ? whole : TextMap.ofRespaced(earlier, text, isReplaced ? 0 : limit),
    words: new Map((isReplaced ? marked : proven).map((range) => [nameOf(range), whole.move(range)])),
    isExact: false,
    doubtful: [...new Map(marked.map((range) => [nameOf(range), range]))].flatMap(([name, range]) =>
      provenNames.has(name) ? [] : [range],
    ),
  };
}

/** Where the only change is text that was put on top, the earlier text is still there to be found by its digest. */
function fingerprintBelowHeading(text: string, note: string): Fingerprint | undefined {
  const starts = [...text.slice(0, LONGEST_HEADING).matchAll(/(?<=\s)\S/g)].map(({ index }) => index);
  const start = starts.find((each) => digest(text.slice(each)) === note);
  return start === undefined ? undefined : fingerprintOf(text.slice(start), passageDigester(note));
}

/** `entities` are those of all the files that the decisions belong to. */
export function placeOn(text: string, recorded: DecisionsFile | undefined, entities: readonly Entity[]): Placing {
  const earlier = respellings(text).find((each) => digest(each) === recorded?.note);
  if (earlier !== undefined)
    return { map: TextMap.ofRespaced(earlier, text), words: new Map(), isExact: true, doubtful: [] };
  const fingerprint = recorded && (recorded.fingerprint ?? fingerprintBelowHeading(text, recorded.note));
  if (!fingerprint) return placeByOffsets(text, recorded, entities);
  const map = TextMap.between(fingerprint, text, passageDigester(recorded.note));
  const words = new Map(recordedWords(recorded).flatMap((each) => [...findWords(map, each, text)]));
  return { map, words, isExact: true, doubtful: [] };
}
