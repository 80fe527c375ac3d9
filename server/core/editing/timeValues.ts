// The values of times, as suggestions in a view and as edits that others follow.
import {
  entityKey,
  VALUE,
  type Annotations,
  type Entity,
  type EntityKey,
  type Mention,
} from '../annotation/annotations';
import type { Work } from '../annotation/work';
import { memoizeLast } from '../base/memoize';
import { spanText } from '../text/span';
import { storyOf, type DatedText } from '../time/dateChecks';
import { plainWords } from '../time/plainWords';
import { readTimes, type Readings } from '../time/reader';
import { valueNamed, type Marked } from '../time/story';
import { sayValue } from '../time/value';
import type { NoteView, ShownEntity, ShownValue } from './view';

export function sayValueOf(time: Marked, value: string): string {
  return sayValue(value, valueNamed(time, 'Class')?.value === 'SET');
}

function withoutValue({ values }: ShownEntity): ShownValue[] {
  return values.filter(({ name }) => name !== VALUE);
}

/** A value that only repeats the time's words counts as a default, and is not drawn. */
const valued = memoizeLast(
  (time: ShownEntity, text: string, value: string, confirmed: boolean, isRead: boolean): ShownEntity => {
    const isYearless = value.startsWith('XXXX') && isRead;
    const isDefault = isYearless || [value, sayValueOf(time, value)].includes(plainWords(spanText(time.span, text)));
    return { ...time, values: [...withoutValue(time), { name: VALUE, value, confirmed, isDefault }] };
  },
);

export function withValue(time: ShownEntity, text: string, readings: Readings, isSuggested: boolean): ShownEntity {
  const { value, read, confirmed = false } = readings.times.get(time.key) ?? {};
  if (value !== undefined && (confirmed || isSuggested)) return valued(time, text, value, confirmed, value === read);
  return readings.outdated.includes(time.key) ? { ...time, values: withoutValue(time) } : time;
}

/** With the outdated values undecided, as the annotator's next edit would leave them. */
export function withoutOutdated(annotations: Annotations, { outdated }: Readings): Annotations {
  const reopen = (entity: Entity): Entity =>
    outdated.includes(entityKey(entity)) ? { ...entity, properties: { ...entity.properties, [VALUE]: '' } } : entity;
  return outdated.length > 0 ? { ...annotations, entities: annotations.entities.map(reopen) } : annotations;
}

/** Stored work, as it stands under the note's date and order of today. Its annotations are the same object if all do. */
export function upToDate(note: DatedText, { annotations, decisions }: Work): Work {
  const readings = readTimes(storyOf(note, annotations), note.dating, decisions);
  return { annotations: withoutOutdated(annotations, readings), decisions: { ...decisions, dated: readings.dated } };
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
  const entities = view.entities.map((entity): Marked => {
    const isStored = times.get(entity.key)?.confirmed && !counted.has(entity.key);
    if (entity.key !== corrected) return isStored ? entity : { ...entity, values: withoutValue(entity) };
    const values = [...withoutValue(entity), ...(typed ? [{ name: VALUE, value: typed, confirmed: true }] : [])];
    return { ...moved, key: movedKey, confirmed: true, values };
  });
  const fresh = readTimes({ ...note, entities, links: view.links.map(({ ref }) => ref) }, note.dating, {
    ...after.decisions,
    dated: undefined,
  });
  return [...counted].filter(
    (key) => times.get(key)?.isRelative && fresh.times.get(key)?.value !== times.get(key)?.value,
  );
}
