// Accepting and rejecting.
import { entityKey, type ItemKey } from '../../core/annotation/annotations';
import { isContainment } from '../../core/annotation/linkTypes';
import { pointedIds } from '../../core/annotation/pointers';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { copiedSentences } from '../../core/editing/copied';
import { isLink, isPending, rangeOf, type Item, type ShownEntity, type ShownLink } from '../../core/editing/view';
import { linkPhrase, nameOf } from '../../core/editing/wording';
import { focusedEntity, focusedItem, type ActionContext } from './actionContext';
import { goToDispute } from './adjudication';

/** The focus stays in the sentence, which is only left by accepting it or moving on. A disagreement leads to the next. */
function decide(ctx: ActionContext, edit: (item: Item) => void): void {
  const { cursor, note } = ctx;
  const item = focusedItem(ctx);
  const here = cursor.itemsHere();
  const { disputes } = note.view;
  edit(item);
  if (disputes.has(item.key)) return void goToDispute(ctx, rangeOf(item).start);
  const later = here.slice(here.indexOf(item) + 1).flatMap(({ key }) => note.view.byKey.get(key) ?? []);
  cursor.focus((later.find(isPending) ?? later.at(0))?.key);
}

export function accept(ctx: ActionContext): void {
  decide(ctx, ({ key }) => ctx.note.edit({ op: 'accept', keys: [key] }));
}

/** What holds an entity's id and is no link, in words. */
function pointingAt({ work, context, otherRelations }: ActionContext['note'], { key }: Item): string[] {
  const { entities } = work.annotations;
  const ids = new Set<string>(entities.filter((entity) => entityKey(entity) === key).map(({ id }) => id));
  const properties = entities.flatMap((entity) =>
    Object.entries(entity.properties)
      .filter(([, value]) => pointedIds(value).some((id) => ids.has(id)))
      .map(([name]) => `the ${name} of “${nameOf(entity, context.text)}”`),
  );
  const relations = otherRelations.filter(({ ends }) => ends.some((id) => ids.has(id))).length;
  return relations > 0 ? [...properties, `${plural(relations, 'relation')} that cannot be drawn`] : properties;
}

/** A doubled key must not go on to delete the confirmed item that the focus fell on. */
export function reject(ctx: ActionContext): string {
  const { note, cursor, memory } = ctx;
  const item = focusedItem(ctx);
  if (item.confirmed && memory.lastAction === 'reject' && item.key === memory.fellOn && cursor.selections.length === 0)
    return 'That is confirmed. To delete it, move to it first.';
  const lost = note.view.links.filter(({ source, target }) => source === item || target === item).length;
  const others = pointingAt(note, item);
  decide(ctx, ({ key, confirmed }) => note.edit(confirmed ? { op: 'delete', key } : { op: 'reject', keys: [key] }));
  memory.fellOn = cursor.item?.key;
  const words = isLink(item) ? linkPhrase(item, note.context.text) : nameOf(item, note.context.text);
  const links = lost > 0 ? `, and with it ${plural(lost, 'link')}` : '';
  const lacking = others.length > 0 ? ` It is now missing from ${others.join(', ')}.` : '';
  return `${item.confirmed ? 'Deleted' : 'Rejected'} “${words}”${links}.${lacking} U undoes it.`;
}

/** The focus moves on even where new suggestions keep the sentence open, since the next keys are meant for the next one. */
export function acceptSentence({ note, cursor }: ActionContext): string | void {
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

export async function acceptCopied({ note, cursor }: ActionContext): Promise<string> {
  if (await note.renewCopies())
    throw new Refusal('Nothing was accepted: an earlier note has changed, and the copies now follow it. Try again.');
  const { context, view, proposal } = note;
  if (note.waiting || note.revision.status.state !== 'ready')
    throw new Refusal('The suggestions have not all come yet.');
  const copies = copiedSentences(context, view, proposal);
  const same = [...copies.keys()].filter((sentence) => copies.get(sentence) === 'same');
  const left =
    copies.size > same.length
      ? ` ${plural(copies.size - same.length, 'other')} may have changed in date, plan or links.`
      : '';
  if (same.length === 0)
    return `No sentence is a plain copy of one that you reviewed in an earlier note of this patient.${left}`;
  const keysIn = (i: number): ItemKey[] =>
    view.items.filter((item) => item.sentence === i && isPending(item)).map(({ key }) => key);
  note.edit(...same.map((i) => ({ op: 'accept', keys: keysIn(i), reviewed: context.sentences[i] }) as const));
  const next = cursor.unreviewedFrom(cursor.sentence);
  if (next !== undefined && next !== cursor.sentence) cursor.enterSentence(next);
  return `Accepted ${plural(same.length, 'copied sentence')}.${left} U undoes it.`;
}

function linksFrom({ note }: ActionContext, container: ShownEntity): ShownLink[] {
  return note.view.links.filter(({ ref, source }) => isContainment(ref) && source === container);
}

/** The container in focus, or the one around the focus. */
function focusedContainer(ctx: ActionContext): ShownEntity {
  const item = focusedItem(ctx);
  if (isLink(item)) return item.source;
  const around = ctx.note.view.links.find(({ ref, target }) => isContainment(ref) && target === item)?.source;
  const container = linksFrom(ctx, item).length > 0 ? item : around;
  if (!container) throw new Refusal('This is not a container, nor in one.');
  return container;
}

/** Only in this sentence, since a container's scope usually goes wrong from some sentence on. */
export function rejectContainer(ctx: ActionContext): string {
  const keys = linksFrom(ctx, focusedContainer(ctx))
    .filter(({ confirmed, sentence }) => !confirmed && sentence === ctx.cursor.sentence)
    .map(({ key }) => key);
  decide(ctx, () => ctx.note.edit({ op: 'reject', keys }));
  return `Rejected ${plural(keys.length, 'link')}.`;
}

/** Rejects or deletes the links that put the entity in focus in a container. */
export function takeOut(ctx: ActionContext): void {
  const entity = focusedEntity(ctx);
  const links = ctx.note.view.links.filter(({ ref, target }) => isContainment(ref) && target === entity);
  if (links.length === 0) throw new Refusal('That is in no container.');
  const suggested = links.filter(({ confirmed }) => !confirmed).map(({ key }) => key);
  if (suggested.length > 0) ctx.note.edit({ op: 'reject', keys: suggested });
  else ctx.note.edit(...links.map(({ key }) => ({ op: 'delete', key }) as const));
  ctx.cursor.focus(entity.key);
}

/** With everything in it, at any depth. */
export function acceptContainer(ctx: ActionContext): string {
  const links = new Set(linksFrom(ctx, focusedContainer(ctx)));
  for (const link of links) linksFrom(ctx, link.target).forEach((nested) => links.add(nested));
  const keys = [...links].filter(isPending).map(({ key }) => key);
  ctx.note.edit({ op: 'accept', keys });
  return `Accepted ${plural(keys.length, 'link')}.`;
}
