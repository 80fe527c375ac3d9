// Every change to a note's annotations. An edit names things by their spans, so a stale click cannot hit another.
import { entityKey, linkKey, type LinkRef, type Mention } from '../annotation/annotations';
import { Draft, type EditContext } from './draft';
import { choicesOf, typeSchema } from '../annotation/schema';
import { fitsText, type Range } from '../text/span';
import { isLink } from './view';
import type { Work } from '../annotation/work';

export type Edit =
  /** Confirms suggestions by key: entities with the values they show, links with the spans of their ends. */
  | { readonly op: 'accept'; readonly keys: readonly string[]; readonly reviewed?: Range }
  | { readonly op: 'reject'; readonly keys: readonly string[] }
  | { readonly op: 'delete'; readonly key: string }
  | { readonly op: 'addEntity'; readonly entity: Mention }
  | { readonly op: 'changeEntity'; readonly key: string; readonly to: Mention }
  | { readonly op: 'setProperty'; readonly key: string; readonly name: string; readonly value: string }
  | { readonly op: 'setProperties'; readonly keys: readonly string[]; readonly name: string; readonly value: string }
  | { readonly op: 'addLink'; readonly link: LinkRef }
  | { readonly op: 'changeLink'; readonly key: string; readonly to: LinkRef }
  /** For annotations that spans cannot name: twins, dangling links and spans outside the text. */
  | {
      readonly op: 'repair';
      readonly action: 'delete' | 'merge' | 'renumber';
      readonly id: string;
      readonly origin?: number;
    };

function checkEntity(draft: Draft, entity: Mention, { text, schema }: EditContext, knownType?: string): void {
  if (!fitsText(entity.span, text)) throw new Error('An entity must cover some text of the note.');
  if (entity.type !== knownType && !schema.entities.some(({ type }) => type === entity.type))
    throw new Error(`The schema has no entity type ${entity.type}.`);
  if (draft.stored(entityKey(entity))) throw new Error(`That text is already marked as ${entity.type}.`);
}

function checkLink(link: LinkRef, { schema, withLinks }: EditContext, knownType?: string): void {
  if (!withLinks) throw new Error('The entity pass has no links. Set chronolens.pass to Temporal-Relation.');
  if (link.source === link.target) throw new Error('An entity cannot be linked to itself.');
  if (link.type !== knownType && !choicesOf(schema, link.kind, 'Type').includes(link.type))
    throw new Error(`The schema has no ${link.kind} type ${link.type}.`);
}

function checkValue(type: string, name: string, value: string, { schema }: EditContext): void {
  const property = typeSchema(schema, type)?.properties.find((candidate) => candidate.name === name);
  if (!property) throw new Error(`${type} has no property ${name}.`);
  const values = { choice: [value], multichoice: value.split(','), text: [], list: [] }[property.input];
  if (/\p{Cc}/u.test(value) || values.some((each) => each !== '' && !property.choices.includes(each)))
    throw new Error(`${name} cannot have that value.`);
}

function accept(draft: Draft, key: string, { view }: EditContext): void {
  const item = view.byKey.get(key);
  if (!item) return;
  if (isLink(item)) draft.addLink(item.ref);
  else
    draft.confirmValues(
      key,
      Object.fromEntries(item.values.filter(({ confirmed }) => !confirmed).map(({ name, value }) => [name, value])),
    );
}

function remove(draft: Draft, key: string, confirmed: boolean, { view }: EditContext): void {
  const item = view.byKey.get(key);
  if (item?.confirmed !== confirmed) return;
  if (isLink(item)) {
    draft.storedLinks(item.ref).forEach((link) => draft.deleteLink(link));
    draft.rejectLink(item.ref);
  } else {
    for (let entity = draft.stored(key); entity; entity = draft.stored(key)) draft.deleteEntity(entity);
    draft.rejectEntity(key);
  }
}

function changeLink(draft: Draft, key: string, to: LinkRef, context: EditContext): void {
  const item = context.view.byKey.get(key);
  if (!item || !isLink(item)) return;
  checkLink(to, context, item.ref.type);
  if (linkKey(to) === key) return draft.addLink(to);
  const [replaced] = draft.storedLinks(item.ref);
  remove(draft, key, item.confirmed, context);
  draft.addLink(to, replaced);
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
      return draft.moveEntity(edit.key, edit.to);
    case 'setProperty':
      checkValue(draft.shown(edit.key).type, edit.name, edit.value, context);
      return draft.confirmValues(edit.key, { [edit.name]: edit.value });
    case 'setProperties':
      return edit.keys.forEach((key) => perform(draft, { ...edit, op: 'setProperty', key }, context));
    case 'addLink':
      checkLink(edit.link, context);
      return draft.addLink(edit.link);
    case 'changeLink':
      return changeLink(draft, edit.key, edit.to, context);
    case 'repair':
      return repair(draft, edit);
    default:
      throw new Error('That is not an edit.');
  }
}

/** Returns the same object when the edit changes nothing, as with a doubled click. */
export function applyEdit(work: Work, edit: Edit, context: EditContext): Work {
  const draft = new Draft(work, context);
  perform(draft, edit, context);
  const next = draft.work();
  const unchanged =
    next.annotations.entities === work.annotations.entities &&
    next.annotations.links === work.annotations.links &&
    JSON.stringify(next.decisions) === JSON.stringify(work.decisions);
  return unchanged ? work : next;
}
