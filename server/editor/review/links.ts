// Adding, reversing and retyping links.
import {
  canonicalKey,
  entityKey,
  isTime,
  linkKey,
  pairKey,
  parseEntityKey,
  reversed,
  type EntityKey,
  type LinkKey,
  type LinkRef,
} from '../../core/annotation/annotations';
import type { ScoredLink } from '../../core/annotation/candidates';
import { isAspectOfTime } from '../../core/annotation/checks';
import { linkKinds, linkTypesOf, misfitOf, ownFormOf, sayLink } from '../../core/annotation/linkForms';
import { isContainment, isSymmetric } from '../../core/annotation/linkTypes';
import type { Schema } from '../../core/annotation/schema';
import { Refusal } from '../../core/base/refusal';
import type { Edit } from '../../core/editing/edits';
import type { ShownEntity, ShownLink } from '../../core/editing/view';
import { choiceOf, endNames, linkPhrase, nameOf, percent } from '../../core/editing/wording';
import { extent, type Range } from '../../core/text/span';
import { entityNamed, focusedEntity, focusedLink, type ActionContext } from './actionContext';
import { choose, type Option } from './prompter';

/** Every other entity of the note: the model's likeliest first, then the nearest. */
export function chooseOtherEnd(
  { note, prompter }: ActionContext,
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

/** A row of the list of link types: `scan BEFORE polyps`. */
export function linkRow(ref: LinkRef, text: string, form?: ShownLink['form']): string {
  return sayLink({ ...ref, form }, ...endNames(ref, text));
}

function phraseOf({ note: { context } }: ActionContext, ref: LinkRef): string {
  return linkPhrase({ ref, form: ownFormOf(context.schema, ref.kind) }, context.text);
}

/** Every type of the schema, from `a` to `b` and then back, where it may have those ends. */
function linksBetween(schema: Schema, a: EntityKey, b: EntityKey): LinkRef[] {
  const links = linkKinds(schema)
    .flatMap((kind) => linkTypesOf(schema, kind).map((type) => ({ kind, source: a, type, target: b })))
    .flatMap((link) => [link, reversed(link)])
    .filter(({ kind, source, target }) => !misfitOf(schema, kind, parseEntityKey(source), parseEntityKey(target)));
  if (links.length === 0 && linkKinds(schema).length > 0)
    throw new Refusal(`The schema has no link between ${parseEntityKey(a).type} and ${parseEntityKey(b).type}.`);
  return links;
}

/** The model's likeliest first. */
function linkOptions({ note }: ActionContext, a: ShownEntity, b: ShownEntity): Option<LinkRef>[] {
  const { schema, text } = note.context;
  const pair = pairKey({ source: a.key, target: b.key });
  const scores = new Map<LinkKey, number>();
  for (const link of note.proposal.links.filter((each) => pairKey(each) === pair))
    scores.set(canonicalKey(link), Math.max(link.score, scores.get(canonicalKey(link)) ?? 0));
  const scoreOf = (ref: LinkRef): number => scores.get(canonicalKey(ref)) ?? 0;
  const options = linksBetween(schema, a.key, b.key).map((value) => ({
    label: linkRow(value, text, ownFormOf(schema, value.kind)),
    description: scoreOf(value) ? `${value.kind} · ${percent(scoreOf(value))}` : value.kind,
    value,
  }));
  return options.sort((x, y) => scoreOf(y.value) - scoreOf(x.value));
}

function oddityOf(ctx: ActionContext, { kind, source, target }: LinkRef): string | undefined {
  if (isAspectOfTime(kind, entityNamed(ctx, source), entityNamed(ctx, target)))
    return 'An ALINK joins two events, and this one has a time. U undoes it.';
}

export async function addLink(ctx: ActionContext): Promise<string | undefined> {
  const entity = focusedEntity(ctx);
  const title = `Link “${nameOf(entity, ctx.note.context.text)}” with`;
  const other = await chooseOtherEnd(ctx, entity, title, () => true);
  const link = await choose(ctx.prompter, 'Link type', linkOptions(ctx, other, entity));
  ctx.note.edit({ op: 'addLink', link });
  ctx.cursor.focus(linkKey(link));
  return oddityOf(ctx, link);
}

/** Below this score, the model's type for a dragged link would come as a surprise. */
const LEAST_FOR_TYPE = 0.3;

/** The model's likeliest link that runs this way, or back from a time, and is not rejected. Else CONTAINS. */
function likeliestLink({ note }: ActionContext, source: EntityKey, target: EntityKey): LinkRef {
  const { schema } = note.context;
  const rejected = new Set(note.work.decisions.rejectedLinks.map(canonicalKey));
  const mayTurn = isTime(parseEntityKey(target).type);
  const likeliest = note.proposal.links
    .filter((link) => link.score >= LEAST_FOR_TYPE && pairKey(link) === pairKey({ source, target }))
    .filter((link) => (link.source === source || mayTurn) && linkTypesOf(schema, link.kind).includes(link.type))
    .filter((link) => !rejected.has(canonicalKey(link)))
    .sort((a, b) => b.score - a.score)
    .at(0);
  if (likeliest)
    return { kind: likeliest.kind, source: likeliest.source, type: likeliest.type, target: likeliest.target };
  const possible = linksBetween(schema, source, target);
  const first = possible.find(({ kind }) => kind === 'TLINK') ?? possible.at(0);
  const contains = possible.find(({ kind, type }) => kind === first?.kind && type === 'CONTAINS');
  return contains ?? first ?? { kind: 'TLINK', source, type: 'CONTAINS', target };
}

function add({ note, cursor, memory }: ActionContext, link: LinkRef, ...first: Edit[]): void {
  note.edit(...first, { op: 'addLink', link });
  if (isContainment(link)) memory.container = link.source;
  cursor.focus(linkKey(link));
}

function change(ctx: ActionContext, { key, ref }: ShownLink, to: LinkRef, verb: string = 'Changed'): string {
  const [was, now] = [ref, to].map((each) => phraseOf(ctx, each));
  ctx.note.edit({ op: 'changeLink', key, to });
  ctx.cursor.focus(linkKey(to));
  return oddityOf(ctx, to) ?? `${verb} “${was}” to “${now}”. U undoes it.`;
}

/** A drag between two entities that are linked already keeps the link's type, and gives it the drag's direction. */
function redraw(ctx: ActionContext, drawn: ShownLink, source: EntityKey): string {
  const { ref, confirmed } = drawn;
  if (ref.source !== source && !isSymmetric(ref.type)) {
    if (isContainment(ref)) ctx.memory.container = source;
    return change(ctx, drawn, reversed(ref), 'Reversed');
  }
  add(ctx, ref);
  const words = phraseOf(ctx, ref);
  return confirmed ? `“${words}” is confirmed already. R changes its type.` : `Accepted “${words}”.`;
}

export function linkTo(ctx: ActionContext, target: string | Range): string | void {
  const source = focusedEntity(ctx).key;
  if (typeof target !== 'string') {
    const entity = { type: 'EVENT', span: [{ start: target.start, end: target.end }] };
    return add(ctx, likeliestLink(ctx, source, entityKey(entity)), { op: 'addEntity', entity });
  }
  const { key } = entityNamed(ctx, target);
  const between = ctx.note.view.links.filter(({ ref }) => pairKey(ref) === pairKey({ source, target: key }));
  const drawn = between.find(({ ref }) => ref.source === source) ?? between.at(0);
  return drawn ? redraw(ctx, drawn, source) : add(ctx, likeliestLink(ctx, source, key));
}

export function linkFrom(ctx: ActionContext, source: string): string {
  const link = focusedLink(ctx);
  const to = { ...link.ref, source: entityNamed(ctx, source).key };
  if (isContainment(to)) ctx.memory.container = to.source;
  return change(ctx, link, to);
}

export function reverse(ctx: ActionContext): string {
  const link = focusedLink(ctx);
  return change(ctx, link, reversed(link.ref), 'Reversed');
}

export async function retypeLink(ctx: ActionContext): Promise<string> {
  const link = focusedLink(ctx);
  const others = linkOptions(ctx, link.source, link.target).filter(({ value }) => linkKey(value) !== link.key);
  return change(ctx, link, await choose(ctx.prompter, 'Link type', others));
}
