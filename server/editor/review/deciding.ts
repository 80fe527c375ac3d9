// Accepting and rejecting.
import { isContainment } from '../../core/annotation/linkTypes';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { isLink, isPending, rangeOf, type Item, type ShownEntity, type ShownLink } from '../../core/editing/view';
import { goToDispute } from './adjudication';
import { focusedEntity, focusedItem, type Scene } from './actionContext';

/** The focus stays in the sentence, which is only left by accepting it or moving on. A disagreement leads to the next. */
function decide(scene: Scene, edit: (item: Item) => void): void {
  const { cursor, note } = scene;
  const item = focusedItem(scene);
  const here = cursor.itemsHere();
  const { disputes } = note.view;
  edit(item);
  if (disputes.has(item.key)) return void goToDispute(scene, rangeOf(item).start);
  const later = here.slice(here.indexOf(item) + 1).flatMap(({ key }) => note.view.byKey.get(key) ?? []);
  cursor.focus((later.find(isPending) ?? later.at(0))?.key);
}

export function accept(scene: Scene): void {
  decide(scene, ({ key }) => scene.note.edit({ op: 'accept', keys: [key] }));
}

/** A doubled key must not go on to delete the confirmed item that the focus fell on. */
export function reject(scene: Scene): string {
  const { note, cursor, memory } = scene;
  const item = focusedItem(scene);
  if (item.confirmed && memory.lastAction === 'reject' && item.key === memory.fellOn && cursor.selections.length === 0)
    return 'That is confirmed. To delete it, move to it first.';
  const lost = note.view.links.filter(({ source, target }) => source === item || target === item).length;
  decide(scene, ({ key, confirmed }) => note.edit(confirmed ? { op: 'delete', key } : { op: 'reject', keys: [key] }));
  memory.fellOn = cursor.item?.key;
  if (lost > 0) return `${item.confirmed ? 'Deleted' : 'Rejected'}, and with it ${plural(lost, 'link')}. U undoes it.`;
  return `${item.confirmed ? 'Deleted' : 'Rejected'}. U undoes it.`;
}

/** The focus moves on even where new suggestions keep the sentence open, since the next keys are meant for the next one. */
export function acceptSentence({ note, cursor }: Scene): string | void {
  const { sentence } = cursor;
  const keys = cursor
    .itemsHere()
    .filter(isPending)
    .map(({ key }) => key);
  const shown = new Set(keys);
  const unseen = note.latestView.items.filter(
    (item) => item.sentence === sentence && isPending(item) && !shown.has(item.key),
  );
  const isWhole = unseen.length === 0 && !note.waiting;
  note.edit({ op: 'accept', keys, reviewed: isWhole ? note.context.sentences[sentence] : undefined });
  const next = cursor.unreviewedFrom(sentence + 1);
  if (next === undefined) return 'Every sentence is reviewed. Shift+C marks the note completed.';
  cursor.enterSentence(next);
  if (!isWhole) return `That sentence stays open for ${plural(unseen.length, 'suggestion')} that came just now.`;
}

function linksFrom({ note }: Scene, container: ShownEntity): ShownLink[] {
  return note.view.links.filter(({ ref, source }) => isContainment(ref) && source === container);
}

/** The container in focus, or the one around the focus. */
function focusedContainer(scene: Scene): ShownEntity {
  const item = focusedItem(scene);
  if (isLink(item)) return item.source;
  const around = scene.note.view.links.find(({ ref, target }) => isContainment(ref) && target === item)?.source;
  const container = linksFrom(scene, item).length > 0 ? item : around;
  if (!container) throw new Refusal('This is not a container, nor in one.');
  return container;
}

/** Only in this sentence, since a container's scope usually goes wrong from some sentence on. */
export function rejectContainer(scene: Scene): string {
  const keys = linksFrom(scene, focusedContainer(scene))
    .filter(({ confirmed, sentence }) => !confirmed && sentence === scene.cursor.sentence)
    .map(({ key }) => key);
  decide(scene, () => scene.note.edit({ op: 'reject', keys }));
  return `Rejected ${plural(keys.length, 'link')}.`;
}

/** Rejects or deletes the links that put the entity in focus in a container. */
export function takeOut(scene: Scene): void {
  const entity = focusedEntity(scene);
  const links = scene.note.view.links.filter(({ ref, target }) => isContainment(ref) && target === entity);
  if (links.length === 0) throw new Refusal('That is in no container.');
  const suggested = links.filter(({ confirmed }) => !confirmed).map(({ key }) => key);
  if (suggested.length > 0) scene.note.edit({ op: 'reject', keys: suggested });
  else scene.note.edit(...links.map(({ key }) => ({ op: 'delete', key }) as const));
  scene.cursor.focus(entity.key);
}

/** With everything in it, at any depth. */
export function acceptContainer(scene: Scene): string {
  const links = new Set(linksFrom(scene, focusedContainer(scene)));
  for (const link of links) linksFrom(scene, link.target).forEach((nested) => links.add(nested));
  const keys = [...links].filter(isPending).map(({ key }) => key);
  scene.note.edit({ op: 'accept', keys });
  return `Accepted ${plural(keys.length, 'link')}.`;
}
