// Accepting and rejecting.
import { isLink, isPending, type Item, type ShownEntity } from '../annotation/view';
import { plural } from '../annotation/wording';
import { focusedItem, type Scene } from './scene';

/** The focus stays in the sentence, which is only left by accepting it or moving on. */
function decide(scene: Scene, edit: (item: Item) => void): void {
  const { cursor, note } = scene;
  const item = focusedItem(scene);
  const here = cursor.itemsHere();
  edit(item);
  const later = here.slice(here.indexOf(item) + 1).flatMap(({ key }) => note.view.byKey.get(key) ?? []);
  cursor.focus((later.find(isPending) ?? later.at(0))?.key);
}

export function accept(scene: Scene): void {
  decide(scene, ({ key }) => scene.note.edit({ op: 'accept', keys: [key] }));
}

export function reject(scene: Scene): void {
  decide(scene, ({ key, confirmed }) => scene.note.edit({ op: confirmed ? 'delete' : 'reject', key }));
}

export function acceptSentence({ note, cursor }: Scene): string | void {
  if (note.waiting) throw new Error('The suggestions are not here yet.');
  const { sentence } = cursor;
  const keys = cursor.itemsHere().filter(isPending).map(({ key }) => key);
  note.edit({ op: 'accept', keys, reviewed: note.context.sentences[sentence] });
  const next = cursor.unreviewedFrom(sentence + 1);
  if (next === undefined) return 'Every sentence is reviewed. Shift+C marks the note completed.';
  cursor.enterSentence(next);
}

/** The container in focus or around the focus, with everything in it at any depth. */
export function acceptContainer(scene: Scene): string {
  const item = focusedItem(scene);
  const contains = scene.note.view.links.filter(({ ref }) => ref.type === 'CONTAINS');
  const inside = (entity: ShownEntity): typeof contains => contains.filter(({ source }) => source === entity);
  const container = isLink(item) ? item.source : inside(item).length > 0 ? item : contains.find(({ target }) => target === item)?.source;
  if (!container) throw new Error('This is not a container, nor in one.');
  const links = new Set(inside(container));
  for (const link of links) inside(link.target).forEach((nested) => links.add(nested));
  const keys = [...links].filter(isPending).map(({ key }) => key);
  scene.note.edit({ op: 'accept', keys });
  return `Accepted ${plural(keys.length, 'link')}.`;
}
