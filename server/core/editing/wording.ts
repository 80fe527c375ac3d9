// How entities, values and links are written in lenses, hints, lists and the status bar.
import { parseEntityKey, VALUE, type LinkRef, type Mention } from '../annotation/annotations';
import { EXPERIENCER } from '../annotation/experiencer';
import { linkName, sayLink } from '../annotation/linkForms';
import { DOCUMENT } from '../annotation/work';
import { namesApart, spanText, type Range } from '../text/span';
import { sayValueOf } from './timeValues';
import { isLink, type Item, type NoteView, type ShownEntity, type ShownLink, type ShownValue } from './view';

export interface Choice {
  readonly label: string;
  readonly description?: string;
  /** The words of the note that it stands for. */
  readonly range?: Range;
}

/** Read from source to target, and from target to source. */
const LINK_WORDS = new Map([
  ['CONTAINS', ['contains', 'in']],
  ['BEFORE', ['before', 'after']],
  ['OVERLAP', ['overlaps', 'overlaps']],
  ['BEGINS-ON', ['begins on', 'start of']],
  ['ENDS-ON', ['ends on', 'end of']],
]);

const VALUE_WORDS = new Map([
  ['NEG', 'negated'],
  ['POS', 'affirmed'],
  ['PREPOSTEXP', 'pre/post'],
]);

export function percent(score: number): string {
  return `${Math.round(100 * score)}%`;
}

function shorten(words: string, limit: number): string {
  const characters = [...words];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : words;
}

export function nameOf({ span }: Mention, text: string, limit: number = 40): string {
  return shorten(spanText(span, text), limit);
}

const CONTEXT_CHARACTERS = 28;

/** A row of a list: the model's score if it has one, and the words in their context, to tell like rows apart. */
export function choiceOf({ start, end }: Range, text: string, score: number = 0): Choice {
  const label = nameOf({ type: '', span: [{ start, end }] }, text);
  const before = text
    .slice(Math.max(0, start - CONTEXT_CHARACTERS), start)
    .replace(start > CONTEXT_CHARACTERS ? /^\S*\s+/ : /^/, '');
  const after = text
    .slice(end, end + CONTEXT_CHARACTERS)
    .replace(end + CONTEXT_CHARACTERS < text.length ? /\s+\S*$/ : /$/, '');
  const around = `${before}‹${label}›${after}`.replace(/\s+/g, ' ');
  return { label, description: score >= 0.01 ? `${percent(score)} · ${around}` : around, range: { start, end } };
}

/** A type that we have no words for keeps its project's spelling. */
export function linkWords(link: Pick<LinkRef, 'kind' | 'type'>, backwards: boolean = false): string {
  return LINK_WORDS.get(linkName(link))?.[Number(backwards)] ?? `${backwards ? '← ' : ''}${linkName(link)}`;
}

export function valueWords(value: string, name?: string): string {
  if (name === EXPERIENCER && value === 'OTHER') return 'someone else';
  return VALUE_WORDS.get(value) ?? shorten(value.toLowerCase(), 20);
}

export function wordsOfValue(entity: ShownEntity, { name, value, pointsTo }: ShownValue): string {
  if (pointsTo) return `${name}: ${shorten(pointsTo, 20)}`;
  return name === VALUE ? shorten(sayValueOf(entity, value), 30) : valueWords(value, name);
}

/** What a relative time counts from, as a phrase. Undefined for any other entity. */
export function anchorWords({ readings, byKey }: NoteView, { key }: ShownEntity, text: string): string | undefined {
  const { isRelative, anchor } = readings.times.get(key) ?? {};
  const from = anchor && byKey.get(anchor);
  if (!isRelative) return undefined;
  if (from && !isLink(from)) return `counted from “${nameOf(from, text)}”`;
  if (anchor !== DOCUMENT) return 'no anchor';
  return `counted from the document's date, ${readings.documentDate ?? 'which is unknown'}`;
}

export function endNames({ source, target }: LinkRef, text: string, limit?: number): [string, string] {
  const name = (span: Mention['span']): string => nameOf({ type: '', span }, text, limit);
  return namesApart(parseEntityKey(source).span, parseEntityKey(target).span, name);
}

/** `scan contains mass` */
export function linkPhrase({ ref, form }: Pick<ShownLink, 'ref' | 'form'>, text: string, limit?: number): string {
  return sayLink({ ...ref, form }, ...endNames(ref, text, limit), linkWords(ref));
}

export function linkTitle(link: ShownLink, text: string, limit?: number): string {
  const title = linkPhrase(link, text, limit);
  return link.score === undefined ? title : `${title} ${percent(link.score)}`;
}

/** A question mark tells a suggestion from a decision, without relying on colour. */
function asked(label: string, confirmed: boolean): string {
  return confirmed ? label : `${label}?`;
}

/** Every value that is not the default, so that accepting confirms only what was visible. */
export function valuesLabel(entity: ShownEntity): string {
  return entity.values
    .filter(({ isDefault }) => !isDefault)
    .map((value) => asked(wordsOfValue(entity, value), value.confirmed))
    .join(' ');
}

/** The link as read from its later end, beside which it stands. */
export function linkLabel({ source, ref, form, target, later, confirmed }: ShownLink, text: string): string {
  const backwards = later === target;
  const words = form ? `${linkWords(ref)}: ${backwards ? form.source : form.target}` : linkWords(ref, backwards);
  return asked(`${words} ${nameOf(backwards ? source : target, text, 16)}`, confirmed);
}

export function itemTitle(item: Item, text: string): string {
  const state = item.confirmed ? 'Confirmed' : 'Suggested';
  if (isLink(item)) return `${state}: ${linkTitle(item, text)}`;
  const values = item.values
    .filter(({ isDefault, name }) => !isDefault || name === 'Class')
    .map((each) => asked(each.pointsTo ? wordsOfValue(item, each) : each.value, each.confirmed));
  return `${state}: ${[item.type, nameOf(item, text), ...values].join(' · ')}`;
}
