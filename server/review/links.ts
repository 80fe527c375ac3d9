// Adding, reversing and retyping links.
import {
  canonicalKey,
  linkKey,
  pairKey,
  reversed,
  type EntityKey,
  type LinkKey,
  type LinkRef,
} from '../annotation/annotations';
import type { ScoredLink } from '../annotation/candidates';
import { choicesOf, linkKinds } from '../annotation/schema';
import { Refusal } from '../base/refusal';
import { isLink, type ShownEntity } from '../editing/view';
import { choiceOf, nameOf, percent } from '../editing/wording';
import { extent } from '../text/span';
import { choose, type Option } from './prompter';
import { focusedEntity, focusedLink, type Scene } from './scene';

/** Every other entity of the note: the model's likeliest first, then the nearest. */
function chooseOtherEnd(
  { note, prompter }: Scene,
  entity: ShownEntity,
  title: string,
  counts: (link: ScoredLink) => boolean,
): Promise<ShownEntity> {
  const { text } = note.context;
  const linked = new Set(note.view.links.filter(({ confirmed }) => confirmed).map(({ ref }) => pairKey(ref)));
  const rejected = new Set(note.work.decisions.rejectedLinks.map(canonicalKey));
  const scores = new Map<string, number>();
  for (const link of note.proposal.links) {
    const other = link.source === entity.key ? link.target : link.target === entity.key ? link.source : undefined;
    if (other && counts(link) && !linked.has(pairKey(link)) && !rejected.has(canonicalKey(link)))
      scores.set(other, Math.max(link.score, scores.get(other) ?? 0));
  }
  const distance = ({ span }: ShownEntity): number => Math.abs(extent(span).start - extent(entity.span).start);
  const others = note.view.entities
    .filter((other) => other !== entity)
    .sort((a, b) => (scores.get(b.key) ?? 0) - (scores.get(a.key) ?? 0) || distance(a) - distance(b));
  if (others.length === 0) throw new Refusal('There is no other entity to link to.');
  return choose(
    prompter,
    title,
    others.map((other) => ({ ...choiceOf(extent(other.span), text, scores.get(other.key)), value: other })),
  );
}

/** Every type of the schema in both directions, the model's likeliest first. */
function linkOptions({ note }: Scene, a: ShownEntity, b: ShownEntity): Option<LinkRef>[] {
  const { schema, text } = note.context;
  const pair = pairKey({ source: a.key, target: b.key });
  const scores = new Map<LinkKey, number>();
  for (const link of note.proposal.links.filter((each) => pairKey(each) === pair))
    scores.set(canonicalKey(link), Math.max(link.score, scores.get(canonicalKey(link)) ?? 0));
  const scoreOf = (ref: LinkRef): number => scores.get(canonicalKey(ref)) ?? 0;
  return linkKinds(schema)
    .flatMap((kind) =>
      choicesOf(schema, kind, 'Type').flatMap((type) =>
        [
          [a, b],
          [b, a],
        ].map(([source, target]) => {
          const value = { kind, source: source.key, type, target: target.key };
          return {
            label: `${nameOf(source, text)} ${type} ${nameOf(target, text)}`,
            description: scoreOf(value) ? `${kind} · ${percent(scoreOf(value))}` : kind,
            value,
          };
        }),
      ),
    )
    .sort((x, y) => scoreOf(y.value) - scoreOf(x.value));
}

export async function addLink(scene: Scene): Promise<void> {
  const entity = focusedEntity(scene);
  const other = await chooseOtherEnd(
    scene,
    entity,
    `Link “${nameOf(entity, scene.note.context.text)}” with`,
    () => true,
  );
  scene.note.edit({
    op: 'addLink',
    link: await choose(scene.prompter, 'Link type', linkOptions(scene, other, entity)),
  });
}

/** A CONTAINS link in focus is the wrong one, and is replaced. The focus then moves on, ready for the next of a list. */
function contain({ note, cursor, memory }: Scene, source: EntityKey, entity: ShownEntity): void {
  const { item } = cursor;
  const link: LinkRef = { kind: 'TLINK', source, type: 'CONTAINS', target: entity.key };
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
  const { container } = scene.memory;
  if (!container) throw new Refusal('Nothing has been put in a container yet. I chooses one.');
  contain(scene, container, focusedEntity(scene));
}

function change({ note, cursor }: Scene, key: LinkKey, to: LinkRef): void {
  note.edit({ op: 'changeLink', key, to });
  cursor.focus(linkKey(to));
}

export function reverse(scene: Scene): void {
  const { key, ref } = focusedLink(scene);
  change(scene, key, reversed(ref));
}

export async function retypeLink(scene: Scene): Promise<void> {
  const { key, source, target } = focusedLink(scene);
  change(
    scene,
    key,
    await choose(
      scene.prompter,
      'Link type',
      linkOptions(scene, source, target).filter(({ value }) => linkKey(value) !== key),
    ),
  );
}
