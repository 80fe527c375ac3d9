// Typing a time's value, and choosing what it counts from.
import { isTime, VALUE } from '../../core/annotation/annotations';
import { DOCUMENT, type Anchor } from '../../core/annotation/work';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { NOT_A_VALUE, type Edit } from '../../core/editing/edits';
import type { ShownEntity } from '../../core/editing/view';
import { choiceOf, nameOf } from '../../core/editing/wording';
import { extent } from '../../core/text/span';
import { datedEvents } from '../../core/time/datedEvents';
import { readTyped } from '../../core/time/dating';
import { NO_VALUE, periodOf } from '../../core/time/value';
import { choose, Dismissed, type Option } from './prompter';
import { focusedEntity, type ActionContext } from './actionContext';

function focusedTime(ctx: ActionContext): ShownEntity {
  const entity = focusedEntity(ctx);
  if (!isTime(entity.type)) throw new Refusal('Move to a time first.');
  return entity;
}

function editValues({ note }: ActionContext, edit: Edit & { key: string }): string | void {
  const confirmed = (): string[] =>
    [...note.view.readings.times].flatMap(([key, reading]) => (reading.confirmed && key !== edit.key ? [key] : []));
  const before = confirmed().length;
  note.edit(edit);
  const reopened = before - confirmed().length;
  if (reopened > 0)
    return `${plural(reopened, 'value that counts', 'values that count')} from it changed too. N goes there.`;
}

/** It asks again after a slip, since the keys of a second try would otherwise be taken for actions. */
async function askValue(ctx: ActionContext, title: string, offered: string, corrected?: string): Promise<string> {
  const typed = (await ctx.prompter.input(title, offered))?.trim();
  if (typed === undefined) throw new Dismissed();
  const { order, documentDate } = ctx.note.view.readings;
  const value = readTyped(typed, order, documentDate, corrected);
  if (!value && typed === offered) throw new Refusal(NOT_A_VALUE);
  return value ?? askValue(ctx, NOT_A_VALUE, typed, corrected);
}

/** It takes TimeML, or words such as "4 March 2019" and "3 weeks". Nothing at all says that the time has no value. */
export async function typeValue(ctx: ActionContext): Promise<string | void> {
  const time = focusedTime(ctx);
  const { text } = ctx.note.context;
  const shown = time.values.find(({ name }) => name === VALUE)?.value ?? '';
  const title = `The value of “${nameOf(time, text)}”, such as 2019-03-04 or 3 weeks. Leave it empty for none.`;
  const value = await askValue(ctx, title, shown === NO_VALUE ? '' : shown, shown);
  return editValues(ctx, { op: 'setProperty', key: time.key, name: VALUE, value });
}

/** The document's date, then the other times and the dated events: the nearest before it first. */
export async function chooseAnchor(ctx: ActionContext): Promise<string | void> {
  const { note, prompter } = ctx;
  const time = focusedTime(ctx);
  const { context, view } = note;
  const { times, documentDate } = view.readings;
  if (!times.get(time.key)?.isRelative) throw new Refusal('That time counts from nothing. Shift+T types its value.');
  const dated = datedEvents(
    { ...context, entities: view.entities, links: view.links.map(({ ref }) => ref) },
    view.readings,
  );
  const dateOf = ({ key }: ShownEntity): string | undefined =>
    dated.get(key)?.find(({ relation, isPartial }) => relation === 'contains-1' && !isPartial)?.value;
  const isPoint = ({ key }: ShownEntity): boolean => {
    const reading = times.get(key);
    return reading !== undefined && (reading.isRelative || periodOf(reading.value) !== undefined);
  };
  const at = view.entities.indexOf(time);
  const others = [...view.entities.slice(0, at).reverse(), ...view.entities.slice(at + 1)];
  const options = [...others.filter(isPoint), ...others.filter((other) => !isTime(other.type) && dateOf(other))].map(
    (other): Option<Anchor> => {
      const choice = choiceOf(extent(other.span), context.text);
      return { ...choice, description: `${dateOf(other) ?? 'no date'} · ${choice.description}`, value: other.key };
    },
  );
  const anchor = await choose<Anchor>(prompter, `“${nameOf(time, context.text)}” counts from`, [
    { label: "The document's date", description: `${documentDate ?? 'no date'} · of this note`, value: DOCUMENT },
    ...options,
  ]);
  return editValues(ctx, { op: 'setAnchor', key: time.key, anchor });
}
