// Every change to a note's annotations. An edit names things by their spans, so a stale click cannot hit another.
import * as z from 'zod';
import {
  entityKey,
  isTime,
  linkKey,
  parseEntityKey,
  VALUE,
  type EntityKey,
  type ItemKey,
  type LinkRef,
  type Mention,
} from '../annotation/annotations';
import { entityKeySchema, itemKeySchema, linkRefSchema } from '../annotation/keys';
import { linkTypesOf, misfitOf } from '../annotation/linkForms';
import { propertyOf } from '../annotation/schema';
import { DOCUMENT, type Work } from '../annotation/work';
import { haveSameItems } from '../base/collections';
import { describeIssue } from '../base/errors';
import { Refusal } from '../base/refusal';
import { fitsText } from '../text/span';
import { isValue } from '../time/value';
import { Draft, type EditContext } from './draft';
import { changesToTake, takeChange } from './revised';
import { drawnSide, takeSide } from './takeSide';
import { outdatedValues } from './timeValues';
import { isLink } from './view';

const range = z.object({ start: z.int(), end: z.int() });
const mention = z.object({ type: z.string(), span: z.array(range).readonly() });
const link = linkRefSchema;
const key = itemKeySchema;
const keys = z.array(key).readonly();

const editSchema = z.discriminatedUnion('op', [
  // Confirms suggestions by key: entities with the values they show, links with the spans of their ends.
  z.object({ op: z.literal('accept'), keys, reviewed: range.optional() }),
  z.object({ op: z.literal('reject'), keys }),
  z.object({ op: z.literal('delete'), key }),
  z.object({ op: z.literal('addEntity'), entity: mention }),
  z.object({ op: z.literal('changeEntity'), key, to: mention }),
  z.object({ op: z.literal('setProperty'), key, name: z.string(), value: z.string() }),
  z.object({ op: z.literal('setProperties'), keys, name: z.string(), value: z.string() }),
  z.object({ op: z.literal('setAnchor'), key, anchor: z.union([z.literal(DOCUMENT), entityKeySchema]) }),
  z.object({ op: z.literal('addLink'), link }),
  z.object({ op: z.literal('changeLink'), key, to: link }),
  z.object({ op: z.literal('takeSide'), key, side: z.literal([0, 1]) }),
  // Takes or declines what has changed in the entity pass.
  z.object({ op: z.literal('answerEntityPass'), take: z.boolean() }),
  // Without text, it removes the remark.
  z.object({ op: z.literal('remark'), sentence: range, about: key.optional(), text: z.string() }),
  // For annotations that spans cannot name: twins, dangling links and spans outside the text.
  z.object({
    op: z.literal('repair'),
    action: z.enum(['delete', 'merge', 'renumber']),
    id: z.string(),
    origin: z.int().optional(),
  }),
]);

export type Edit = Readonly<z.infer<typeof editSchema>>;

/** For an edit that comes from outside. */
export function parseEdit(value: unknown): Edit {
  const { data, error } = editSchema.safeParse(value);
  if (error) throw new Refusal(`That is not an edit (${describeIssue(error)}).`);
  return data;
}

function checkEntity(draft: Draft, entity: Mention, { text, schema }: EditContext, knownType?: string): void {
  if (!fitsText(entity.span, text)) throw new Refusal('An entity must cover some text of the note.');
  if (entity.type !== knownType && !schema.entities.some(({ type }) => type === entity.type))
    throw new Refusal(`The schema has no entity type ${entity.type}.`);
  if (draft.stored(entityKey(entity))) throw new Refusal(`That text is already marked as ${entity.type}.`);
}

function checkLink(link: LinkRef, { schema, withLinks }: EditContext, knownType?: string): void {
  if (!withLinks)
    throw new Refusal('This pass has no links. The setting chronolens.pass chooses another.', { cure: 'choosePass' });
  if (link.source === link.target) throw new Refusal('An entity cannot be linked to itself.');
  if (link.type !== knownType && !linkTypesOf(schema, link.kind).includes(link.type))
    throw new Refusal(`The schema has no ${link.kind} type ${link.type}.`);
  const misfit = misfitOf(schema, link.kind, parseEntityKey(link.source), parseEntityKey(link.target));
  if (misfit) throw new Refusal(misfit);
}

export const NOT_A_VALUE =
  'That is not a date or a duration. Write it as 2019-03-04, 2019-03, 2019-03-04T14:30 or P3W.';

function checkValue(type: string, name: string, value: string, { schema, contest }: EditContext): void {
  if (name === VALUE && isTime(type)) {
    if (value !== '' && !isValue(value)) throw new Refusal(NOT_A_VALUE);
    return;
  }
  const property = propertyOf(schema, type, name);
  if (!property) throw new Refusal(`${type} has no property ${name}.`);
  if (contest && property.input === 'list')
    throw new Refusal(`Chronolens cannot adjudicate ${name}, which points to another entity.`);
  const values = { choice: [value], multichoice: value.split(','), text: [], list: [] }[property.input];
  const lines = property.input === 'list' ? value.split('\n') : [value];
  if (
    lines.some((line) => /\p{Cc}/u.test(line)) ||
    values.some((each) => each !== '' && !property.choices.includes(each))
  )
    throw new Refusal(`${name} cannot have that value.`);
}

function accept(draft: Draft, key: ItemKey, { view }: EditContext): void {
  const item = view.byKey.get(key);
  const dispute = view.disputes.get(key);
  if (!item) return;
  if (dispute) takeSide(draft, key, drawnSide(dispute), view);
  else if (isLink(item)) draft.addLink(item.ref);
  else
    draft.confirmValues(
      item.key,
      Object.fromEntries(item.values.filter(({ confirmed }) => !confirmed).map(({ name, value }) => [name, value])),
    );
}

function remove(draft: Draft, key: ItemKey, confirmed: boolean, { view }: EditContext): void {
  const item = view.byKey.get(key);
  if (item?.confirmed !== confirmed) return;
  if (isLink(item)) {
    draft.storedLinks(item.ref).forEach((link) => draft.deleteLink(link));
    draft.rejectLink(item.ref);
  } else {
    for (let entity = draft.stored(item.key); entity; entity = draft.stored(item.key)) draft.deleteEntity(entity);
    draft.rejectEntity(item.key);
  }
}

function changeLink(draft: Draft, key: ItemKey, to: LinkRef, context: EditContext): void {
  const item = context.view.byKey.get(key);
  if (!item || !isLink(item)) return;
  checkLink(to, context, item.ref.type);
  if (linkKey(to) === key) return draft.addLink(to);
  const [replaced] = draft.storedLinks(item.ref);
  remove(draft, key, item.confirmed, context);
  draft.addLink(to, replaced);
}

/** What was counted from a time follows it. */
function followTime(draft: Draft, key: EntityKey, now: Mention, context: EditContext): void {
  if (!context.view.readings.times.has(key)) return;
  for (const other of outdatedValues(context, context.view, key, now, draft.work())) draft.forgetValue(other);
}

/** A value that was read from a time's old words is no decision about its new ones. A typed one stays. */
function changeEntity(draft: Draft, key: EntityKey, to: Mention, context: EditContext): void {
  draft.moveEntity(key, to);
  const reading = context.view.readings.times.get(key);
  if (reading && reading.value === reading.read) draft.forgetValue(entityKey(to));
  followTime(draft, key, to, context);
}

function repair(draft: Draft, { action, id, origin }: Extract<Edit, { op: 'repair' }>): void {
  const { entities, links } = draft.work().annotations;
  const item = [...entities, ...links].find((candidate) => candidate.id === id && candidate.origin === origin);
  if (!item) return;
  if (action === 'renumber') draft.renumber(item);
  else if (!('span' in item)) draft.deleteLink(item);
  else if (action === 'merge') draft.mergeEntity(item);
  else draft.deleteEntity(item);
}

function perform(draft: Draft, edit: Edit, context: EditContext): void {
  switch (edit.op) {
    case 'accept':
      if (edit.reviewed && !fitsText([edit.reviewed], context.text))
        throw new Refusal('A review must cover some text of the note.');
      for (const key of edit.keys) accept(draft, key, context);
      if (edit.reviewed) draft.markReviewed(edit.reviewed);
      return;
    case 'reject':
      return edit.keys.forEach((key) => remove(draft, key, false, context));
    case 'delete':
      return remove(draft, edit.key, true, context);
    case 'addEntity':
      checkEntity(draft, edit.entity, context);
      draft.addEntity(edit.entity);
      return draft.reopenSentenceOf(edit.entity);
    case 'changeEntity':
      checkEntity(draft, edit.to, context, draft.shown(edit.key).type);
      return changeEntity(draft, draft.shown(edit.key).key, edit.to, context);
    case 'setProperty': {
      const entity = draft.stored(edit.key as EntityKey) ?? draft.shown(edit.key);
      checkValue(entity.type, edit.name, edit.value, context);
      draft.confirmValues(entityKey(entity), { [edit.name]: edit.value });
      return edit.name === VALUE ? followTime(draft, entityKey(entity), entity, context) : undefined;
    }
    case 'setProperties':
      return edit.keys.forEach((key) => perform(draft, { ...edit, op: 'setProperty', key }, context));
    case 'setAnchor': {
      const time = draft.shown(edit.key);
      if (!isTime(time.type) || time.key === edit.anchor)
        throw new Refusal('Only a time has an anchor, and that is not itself.');
      draft.setAnchor(time.key, edit.anchor);
      return followTime(draft, time.key, time, context);
    }
    case 'addLink':
      checkLink(edit.link, context);
      return draft.addLink(edit.link);
    case 'changeLink':
      return changeLink(draft, edit.key, edit.to, context);
    case 'takeSide':
      return takeSide(draft, edit.key, edit.side, context.view);
    case 'answerEntityPass':
      if (edit.take) for (const change of changesToTake(context.revised, draft.work())) takeChange(draft, change);
      return draft.answer(context.revised?.digest);
    case 'remark':
      if (!fitsText([edit.sentence], context.text)) throw new Refusal('A comment must be on some text of the note.');
      return draft.remark({
        start: edit.sentence.start,
        end: edit.sentence.end,
        about: edit.about,
        text: edit.text.trim(),
      });
    case 'repair':
      return repair(draft, edit);
  }
}

/** Returns the same object when the edits change nothing, as with a doubled click. */
export function applyEdits(work: Work, edits: readonly Edit[], context: EditContext): Work {
  const draft = new Draft(work, context);
  const before = draft.work().decisions;
  for (const edit of edits) perform(draft, edit, context);
  const next = draft.work();
  const unchanged =
    haveSameItems(next.annotations.entities, work.annotations.entities) &&
    haveSameItems(next.annotations.links, work.annotations.links) &&
    JSON.stringify(next.decisions) === JSON.stringify(before);
  if (unchanged) return work;
  return context.isBlind ? next : { ...next, decisions: { ...next.decisions, isAssisted: true } };
}

/** The items that an edit is about, and that must be on show. */
export function keysOf(edit: Edit): readonly ItemKey[] {
  if ('keys' in edit) return edit.keys;
  return 'key' in edit ? [edit.key] : [];
}
