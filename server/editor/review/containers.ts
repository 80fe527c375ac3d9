// Putting entities in containers.
import { isTime, type EntityKey, type LinkRef } from '../../core/annotation/annotations';
import { isContainment } from '../../core/annotation/linkTypes';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { isLink, type ShownEntity } from '../../core/editing/view';
import { nameOf } from '../../core/editing/wording';
import { startsParagraph } from '../../core/text/sentences';
import { chooseOtherEnd } from './links';
import { entityNamed, focusedEntity, type Scene } from './actionContext';

function containment(source: EntityKey, target: EntityKey): LinkRef {
  return { kind: 'TLINK', source, type: 'CONTAINS', target };
}

function lastContainer(scene: Scene): ShownEntity {
  const { container } = scene.memory;
  if (!container) throw new Refusal('Nothing has been put in a container yet. I chooses one.');
  return entityNamed(scene, container);
}

/** A CONTAINS link in focus is the wrong one, and is replaced. The focus then moves on, ready for the next of a list. */
function contain({ note, cursor, memory }: Scene, source: EntityKey, entity: ShownEntity): void {
  const { item } = cursor;
  const link = containment(source, entity.key);
  const replaces = item && isLink(item) && item.ref.type === 'CONTAINS' && item.target.key === entity.key;
  note.edit(replaces ? { op: 'changeLink', key: item.key, to: link } : { op: 'addLink', link });
  memory.container = source;
  const here = cursor.entitiesHere();
  cursor.focus(here.at(here.findIndex(({ key }) => key === entity.key) + 1)?.key ?? entity.key);
}

export async function putInContainer(scene: Scene): Promise<void> {
  const entity = focusedEntity(scene);
  const title = `What contains “${nameOf(entity, scene.note.context.text)}”?`;
  const container = await chooseOtherEnd(
    scene,
    entity,
    title,
    ({ type, target }) => type === 'CONTAINS' && target === entity.key,
  );
  contain(scene, container.key, entity);
}

export function putInSameContainer(scene: Scene): void {
  contain(scene, lastContainer(scene).key, focusedEntity(scene));
}

/** What lies in another of the run is left there, since that is the narrower container. */
function containRun({ note, memory }: Scene, container: ShownEntity, run: readonly ShownEntity[]): string {
  const members = new Set(run.filter((entity) => entity !== container));
  const nested = new Set(
    note.view.links.filter(({ ref, source }) => isContainment(ref) && members.has(source)).map(({ target }) => target),
  );
  const targets = [...members].filter((entity) => !nested.has(entity));
  note.edit(...targets.map(({ key }) => ({ op: 'addLink', link: containment(container.key, key) }) as const));
  memory.container = container.key;
  return `Put ${plural(targets.length, 'event')} in “${nameOf(container, note.context.text)}”.`;
}

export function containAll(scene: Scene, keys: readonly string[]): string {
  const run = keys.map((key) => entityNamed(scene, key));
  return containRun(scene, focusedEntity(scene), run);
}

/** The events from the focus on. A paragraph ends at a blank line. */
export function containRest(scene: Scene, unit: 'sentence' | 'paragraph'): string {
  const { text, sentences } = scene.note.context;
  const { entities } = scene.note.view;
  const first = focusedEntity(scene);
  let last = first.sentence;
  while (unit === 'paragraph' && last + 1 < sentences.length && !startsParagraph(text, sentences, last + 1)) last++;
  const run = entities.slice(entities.indexOf(first)).filter(({ type, sentence }) => !isTime(type) && sentence <= last);
  return containRun(scene, lastContainer(scene), run);
}
