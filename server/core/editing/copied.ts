// Which sentences that were copied forward still mean what they did, so that one action can accept them all.
import { isTime } from '../annotation/annotations';
import { DOCUMENT } from '../annotation/work';
import { datedEvents } from '../time/datedEvents';
import { valueNamed } from '../time/story';
import { periodOf } from '../time/value';
import { isLink, isPending, type Item, type NoteContext, type NoteView, type Proposal } from './view';

/**
 * By sentence, for those that are not reviewed yet. One has `changed` if it has a plan whose date has passed, a time that
 * counts from the note's date, or labels that are not the same as before.
 */
export function copiedSentences(
  context: NoteContext,
  view: NoteView,
  proposal: Proposal,
): Map<number, 'same' | 'changed'> {
  const copies = new Map(
    proposal.copies?.filter(({ sentence }) => !view.reviewed[sentence]).map((copy) => [copy.sentence, copy]),
  );
  if (copies.size === 0) return new Map();
  const { times, documentDate } = view.readings;
  const dated = datedEvents(
    { ...context, entities: view.entities, links: view.links.map(({ ref }) => ref) },
    view.readings,
  );
  const now = periodOf(documentDate);
  const hasChanged = (item: Item): boolean => {
    if (isLink(item)) return item.score !== undefined;
    if (!item.confirmed && item.suggestedBy !== 'earlier note') return true;
    if (isTime(item.type)) {
      const [before, reading] = [copies.get(item.sentence)?.timeValues[item.key], times.get(item.key)];
      return before ? before !== reading?.value : reading?.anchor === DOCUMENT;
    }
    const isPlan = valueNamed(item, 'DocTimeRel')?.value === 'AFTER';
    return isPlan && (dated.get(item.key) ?? []).some(({ period }) => !now || period.start < now.end);
  };
  const changed = new Set(
    view.items
      .filter((item) => copies.has(item.sentence) && isPending(item) && hasChanged(item))
      .map(({ sentence }) => sentence),
  );
  return new Map(
    [...copies].map(([sentence, { isWhole }]) => [sentence, isWhole && !changed.has(sentence) ? 'same' : 'changed']),
  );
}
