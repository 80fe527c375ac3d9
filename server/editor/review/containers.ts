// Putting entities in containers.
import { isTime, type EntityKey, type LinkRef } from '../../core/annotation/annotations';
import { isContainment } from '../../core/annotation/linkTypes';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { isLink, type ShownEntity } from '../../core/editing/view';
import { linkPhrase, nameOf } from '../../core/editing/wording';
import { startsParagraph } from '../../core/text/sentences';
import { chooseOtherEnd } from './links';
import { entityNamed, focusedEntity, type ActionContext } from './actionContext';

function containment(source: EntityKey, target: EntityKey): LinkRef {
  return { kind: 'TLINK', source, type: 'CONTAINS', target };
}

function lastContainer(ctx: ActionContext): ShownEntity {
  const { container } = ctx.memory;
  if (!container) throw new Refusal('Nothing has been put in a container yet. I chooses one.');
  return entityNamed(ctx, container);
}

/** A CONTAINS link in focus is the wrong one, and is replaced. The focus then moves on, ready for the next of a list. */
function contain({ note, cursor, memory }: ActionContext, source: EntityKey, entity: ShownEntity): string {
  const { item } = cursor;
  const link = containment(source, entity.key);
  const replaces = item && isLink(item) && item.ref.type === 'CONTAINS' && item.target.key === entity.key;
  note.edit(replaces ? { op: 'changeLink', key: item.key, to: link } : { op: 'addLink', link });
  memory.container = source;
  const here = cursor.entitiesHere();
  cursor.focus(here.at(here.findIndex(({ key }) => key === entity.key) + 1)?.key ?? entity.key);
  return `Linked “${linkPhrase({ ref: link }, note.context.text)}”.`;
}

export async function putInContainer(ctx: ActionContext): Promise<string> {
  const entity = focusedEntity(ctx);
  const title = `What contains “${nameOf(entity, ctx.note.context.text)}”?`;
  const container = await chooseOtherEnd(
    ctx,
    entity,
    title,
    ({ type, target }) => type === 'CONTAINS' && target === entity.key,
  );
  return contain(ctx, container.key, entity);
}

export function putInSameContainer(ctx: ActionContext): string {
  return contain(ctx, lastContainer(ctx).key, focusedEntity(ctx));
}

/** What lies in another of the run is left there, since that is the narrower container. */
function containRun({ note, memory }: ActionContext, container: ShownEntity, run: readonly ShownEntity[]): string {
  const members = new Set(run.filter((entity) => entity !== container));
  const nested = new Set(
    note.view.links.filter(({ ref, source }) => isContainment(ref) && members.has(source)).map(({ target }) => target),
  );
  const targets = [...members].filter((entity) => !nested.has(entity));
  note.edit(...targets.map(({ key }) => ({ op: 'addLink', link: containment(container.key, key) }) as const));
  memory.container = container.key;
  return `Put ${plural(targets.length, 'event')} in “${nameOf(container, note.context.text)}”.`;
}

export function containAll(ctx: ActionContext, keys: readonly string[]): string {
  const run = keys.map((key) => entityNamed(ctx, key));
  return containRun(ctx, focusedEntity(ctx), run);
}

/** The events from the focus on. A paragraph ends at a blank line. */
export function containRest(ctx: ActionContext, unit: 'sentence' | 'paragraph'): string {
  const { text, sentences } = ctx.note.context;
  const { entities } = ctx.note.view;
  const first = focusedEntity(ctx);
  let last = first.sentence;
  while (unit === 'paragraph' && last + 1 < sentences.length && !startsParagraph(text, sentences, last + 1)) last++;
  const run = entities.slice(entities.indexOf(first)).filter(({ type, sentence }) => !isTime(type) && sentence <= last);
  return containRun(ctx, lastContainer(ctx), run);
}
