// An action changes only what the annotator can see, and what changes by itself under their focus is said.
import { ACTIONS, type Action, type ActionName, type Drawing, type Place } from '../../server/protocol';
import { isLink, itemOf, wordsOfEntity } from './items';

/** What must be on screen for an action to go ahead. */
export type Scope = 'sentence' | 'item';

const ON_THE_NOTE = new Set<Action['name']>(['undo', 'redo', 'complete', 'acceptCopied']);
const ON_THE_SENTENCE = new Set<Action['name']>([
  'acceptSentence',
  'rejectContainer',
  'sameDocTimeRel',
  'containRestOfSentence',
]);

export const OFF_SCREEN =
  'Nothing was changed, since this was not all on screen. Try again now, or click where you want to work.';

/** Undefined for an action that is not about the focus, or whose item the pointer is on. */
export function scopeOf({ name }: Action, isPointedAt: boolean): Scope | undefined {
  if (ON_THE_SENTENCE.has(name)) return 'sentence';
  const hasKey = name in ACTIONS && 'key' in ACTIONS[name as ActionName];
  return hasKey && !isPointedAt && !ON_THE_NOTE.has(name) ? 'item' : undefined;
}

/** The model scores a resized entity again, and may then suggest other values, which Enter would confirm. */
export function changeInFocus(before: Drawing, after: Drawing, { key = '' }: Place): string | undefined {
  const [was, now] = [before, after].map((drawing) => {
    const item = itemOf(drawing, key);
    return item && !isLink(item) && item.confirmed ? item.values.map(({ words }) => words).join(', ') : '';
  });
  if (!was || !now || was === now) return undefined;
  return `“${wordsOfEntity(after, key)}” is now ${now}, and was ${was}.`;
}
