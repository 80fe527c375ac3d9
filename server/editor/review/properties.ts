// Setting an entity's properties.
import { entityKey, isTime, VALUE } from '../../core/annotation/annotations';
import { EXPERIENCER, patientAmong } from '../../core/annotation/experiencer';
import { choicesOf, typeSchema, type PropertySchema } from '../../core/annotation/schema';
import { Refusal } from '../../core/base/refusal';
import { isLink, type ShownEntity } from '../../core/editing/view';
import { nameOf, percent, valueWords } from '../../core/editing/wording';
import { holds, overlaps, type Span } from '../../core/text/span';
import { wordsOf } from '../../core/text/words';
import { entityToChange, focusedItem, type ActionContext } from './actionContext';
import { selectedSpan } from './entities';
import { choose, Dismissed, type Option } from './prompter';
import { typeValue } from './timeValues';

type Setting = readonly [name: string, value: string | undefined];

const TIME_VALUE: PropertySchema = { name: VALUE, input: 'text', choices: [], initial: '' };

/** With a link in focus, it says which of the ends took the value. */
export function setValue(ctx: ActionContext, name: string, value: string): string | void {
  const [entity, isOnLink] = [entityToChange(ctx), isLink(focusedItem(ctx))];
  ctx.note.edit({ op: 'setProperty', key: entity.key, name, value });
  if (isOnLink)
    return `The ${name} of “${nameOf(entity, ctx.note.context.text)}” is now ${valueWords(value, name)}. The link is as it was.`;
}

/** Selected words that no entity covers. In blind mode a caret selects its word. */
function plainWords(ctx: ActionContext): Span {
  const { note, cursor } = ctx;
  const caret = cursor.selections.at(0)?.start ?? -1;
  const selected = selectedSpan(ctx);
  const sentence = note.context.sentences.at(cursor.sentence);
  const words = selected.length === 0 && note.isBlind && sentence ? wordsOf(note.context.text, sentence) : [];
  const span = [...selected, ...words.filter((word) => holds(word, caret)).map(({ start, end }) => ({ start, end }))];
  const marked = note.view.entities.flatMap((entity) => entity.span);
  return span.some((a) => marked.some((b) => overlaps(a, b))) ? [] : span;
}

/** On plain words, it marks them as an event too. */
export function setDocTimeRel(ctx: ActionContext, value: string): string | void {
  const entity = { type: 'EVENT', span: plainWords(ctx) };
  if (entity.span.length === 0) return setValue(ctx, 'DocTimeRel', value);
  const key = entityKey(entity);
  ctx.note.edit({ op: 'addEntity', entity }, { op: 'setProperty', key, name: 'DocTimeRel', value });
  ctx.cursor.focus(key);
}

/** A model that mistakes a sentence's tense does so for all its events. Values that were confirmed are left alone. */
export function sameDocTimeRel(ctx: ActionContext): void {
  const timeOf = ({ values }: ShownEntity): ShownEntity['values'][number] | undefined =>
    values.find(({ name }) => name === 'DocTimeRel');
  const [entity, here] = [entityToChange(ctx), ctx.cursor.entitiesHere()];
  const value = timeOf(entity)?.value;
  if (!value) throw new Refusal('Move to an event that has a DocTimeRel first.');
  const rest = here
    .slice(here.indexOf(entity) + 1)
    .filter((other) => other.type === entity.type && !timeOf(other)?.confirmed);
  ctx.note.edit({ op: 'setProperties', keys: [entity, ...rest].map(({ key }) => key), name: 'DocTimeRel', value });
}

/** The patient's event becomes a relative's, and anyone else's the patient's. */
export function toggleExperiencer(ctx: ActionContext): string | void {
  const { type, values } = entityToChange(ctx);
  const choices = choicesOf(ctx.note.context.schema, type, EXPERIENCER);
  if (choices.length < 2) throw new Refusal('Move to an event first.');
  const patient = patientAmong(choices);
  const others = choices.filter((choice) => choice !== patient);
  const now = values.find(({ name }) => name === EXPERIENCER)?.value ?? patient;
  const family = others.find((choice) => choice.toUpperCase() === 'FAMILY') ?? others[0];
  return setValue(ctx, EXPERIENCER, now === patient ? family : patient);
}

function optionsFor(
  { note }: ActionContext,
  entity: ShownEntity,
  { name, input, choices, initial }: PropertySchema,
): Option<Setting>[] {
  const shown = entity.values.find((value) => value.name === name);
  if (input === 'text')
    return [{ label: `${name}: …`, description: shown?.pointsTo ?? shown?.value, value: [name, undefined] }];
  const separator = input === 'list' ? '\n' : ',';
  const held = shown?.value.split(separator) ?? [];
  const option = (label: string, value: string, current: boolean): Option<Setting> => {
    const score = entity.scores[name]?.[label] as number | undefined;
    const notes = [current && (shown?.confirmed ? 'confirmed' : 'suggested'), score !== undefined && percent(score)];
    return { label: `${name}: ${label}`, description: notes.filter(Boolean).join(' · '), value: [name, value] };
  };
  const toggled = (choice: string): string =>
    (held.includes(choice) ? held.filter((other) => other !== choice) : [...held, choice]).join(separator);
  const options =
    input === 'list'
      ? note.work.annotations.entities.map((other) =>
          option(
            nameOf(other, note.context.text),
            held.length > 1 ? toggled(other.id) : other.id,
            held.includes(other.id),
          ),
        )
      : choices.map((choice) =>
          option(choice, input === 'multichoice' ? toggled(choice) : choice, held.includes(choice)),
        );
  const suggested = options.filter(({ value: [, value] }) => !shown?.confirmed && value === shown?.value);
  return [
    ...new Set([...suggested, ...options]),
    ...(initial === '' && shown?.confirmed ? [option('(none)', '', false)] : []),
  ];
}

/** One list holds every value of every property, so that typing "neg" and Enter is enough. */
export async function setProperty(ctx: ActionContext): Promise<string | void> {
  const { note, prompter } = ctx;
  const entity = entityToChange(ctx);
  const known = typeSchema(note.context.schema, entity.type)?.properties ?? [];
  const hasValue = isTime(entity.type);
  const properties = hasValue ? [...known.filter(({ name }) => name !== VALUE), TIME_VALUE] : known;
  const options = properties.flatMap((property) => optionsFor(ctx, entity, property));
  if (options.length === 0) throw new Refusal(`${entity.type} has no properties.`);
  const [name, chosen] = await choose(prompter, `Properties of “${nameOf(entity, note.context.text)}”`, options);
  if (hasValue && name === VALUE) return typeValue(ctx);
  const value = chosen ?? (await prompter.input(name, entity.values.find((each) => each.name === name)?.value ?? ''));
  if (value === undefined) throw new Dismissed();
  note.edit({ op: 'setProperty', key: entity.key, name, value: value.trim() });
}
