// The values of times, as suggestions in a view and as edits that others follow.
import { entityKey, VALUE, type EntityKey, type Mention } from '../annotation/annotations';
import type { Work } from '../annotation/work';
import { memoizeLast } from '../base/memoize';
import { spanText } from '../text/span';
import type { DatedText } from '../time/dateChecks';
import { plainWords } from '../time/plainWords';
import { readTimes, type Readings } from '../time/reader';
import { valueNamed, type Marked } from '../time/story';
import { sayValue } from '../time/value';
import type { NoteView, ShownEntity } from './view';

export function sayValueOf(time: Marked, value: string): string {
  return sayValue(value, valueNamed(time, 'Class')?.value === 'SET');
}

/** A value that only repeats the time's words counts as a default, and is not drawn. */
const valued = memoizeLast(
  (time: ShownEntity, text: string, value: string, confirmed: boolean, isRead: boolean): ShownEntity => {
    const isYearless = value.startsWith('XXXX') && isRead;
    const isDefault = isYearless || [value, sayValueOf(time, value)].includes(plainWords(spanText(time.span, text)));
    const others = time.values.filter(({ name }) => name !== VALUE);
    return { ...time, values: [...others, { name: VALUE, value, confirmed, isDefault }] };
  },
);

export function withValue(time: ShownEntity, text: string, { times }: Readings, isSuggested: boolean): ShownEntity {
  const { value, read, confirmed = false } = times.get(time.key) ?? {};
  return value !== undefined && (confirmed || isSuggested)
    ? valued(time, text, value, confirmed, value === read)
    : time;
}

/**
 * The times whose confirmed value was counted from a time that `after` has corrected, and would now be another. Nobody has
 * seen their new values, so those can only be suggested. `moved` gives the span that a corrected time now has.
 */
export function outdatedValues(
  note: DatedText,
  view: NoteView,
  corrected: EntityKey,
  moved: Mention,
  after: Work,
): EntityKey[] {
  const { times } = view.readings;
  const counted = new Set<EntityKey>();
  const movedKey = entityKey(moved);
  for (const [key, { confirmed, value, read }] of times)
    if (key !== corrected && confirmed && value === read) counted.add(key);
  const typed = after.annotations.entities.find((entity) => entityKey(entity) === movedKey)?.properties[VALUE];
  const withoutValue = ({ values }: Marked): Marked['values'] => values.filter(({ name }) => name !== VALUE);
  const entities = view.entities.map((entity): Marked => {
    const isStored = times.get(entity.key)?.confirmed && !counted.has(entity.key);
    if (entity.key !== corrected) return isStored ? entity : { ...entity, values: withoutValue(entity) };
    const values = [...withoutValue(entity), ...(typed ? [{ name: VALUE, value: typed, confirmed: true }] : [])];
    return { ...moved, key: movedKey, values };
  });
  const fresh = readTimes({ ...note, entities, links: view.links.map(({ ref }) => ref) }, note.dating, after.decisions);
  return [...counted].filter(
    (key) => times.get(key)?.isRelative && fresh.times.get(key)?.value !== times.get(key)?.value,
  );
}
