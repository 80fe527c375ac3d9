// Marking, resizing and retyping entities.
import { entityKey, type EntityKey, type Mention } from '../../core/annotation/annotations';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import type { NoteView } from '../../core/editing/view';
import { sentenceAt } from '../../core/text/sentences';
import { choiceOf, nameOf, wordsOfValue } from '../../core/editing/wording';
import { extent, holds, overlaps, type Range, type Span } from '../../core/text/span';
import { LINE_END, wordsOf, type Word } from '../../core/text/words';
import { choose, named } from './prompter';
import { entityToChange, focusedEntity, type ActionContext } from './actionContext';

/** Without white space at the edges. Several selections make a disjoint span. */
export function selectedSpan({ note, cursor }: ActionContext): Span {
  return cursor.selections
    .map(({ start, end }) => {
      const words = note.context.text.slice(start, end);
      return { start: end - words.trimStart().length, end: start + words.trimEnd().length };
    })
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start);
}

function wordsIn({ note }: ActionContext, range: Range): Word[] {
  return wordsOf(note.context.text, range).filter(({ text }) => text !== LINE_END);
}

/** The word at the caret comes first, then those of the sentence that the model came closest to marking. */
function chooseWord(ctx: ActionContext, type: string): Promise<Span> {
  const { note, cursor, prompter } = ctx;
  const { text, sentences } = note.context;
  const sentence = sentences.at(cursor.sentence) ?? { start: 0, end: 0 };
  const { visible = sentence } = ctx;
  const around = { start: Math.min(sentence.start, visible.start), end: Math.max(sentence.end, visible.end) };
  const marked = note.view.entities
    .filter((entity) => entity.type === type && overlaps(extent(entity.span), around))
    .flatMap(({ span }) => span);
  const scores = new Map(
    note.proposal.nearMisses.filter((miss) => miss.type === type).map(({ span, score }) => [span[0].start, score]),
  );
  const caret = cursor.selections.at(0)?.start ?? -1;
  const rank = (word: Word): number => (holds(word, caret) || word.end === caret ? 2 : (scores.get(word.start) ?? 0));
  const elsewhere = (word: Word): number => Number(!overlaps(word, sentence));
  const words = wordsIn(ctx, around).filter(
    (word) =>
      /[\p{L}\p{N}]/u.test(word.text) &&
      (!elsewhere(word) || overlaps(word, visible)) &&
      !marked.some((range) => overlaps(range, word)),
  );
  if (words.length === 0) throw new Refusal('Every word of this sentence is marked.');
  return choose(
    prompter,
    `Mark as ${type}`,
    words
      .sort((a, b) => elsewhere(a) - elsewhere(b) || rank(b) - rank(a))
      .map(({ start, end }) => ({ ...choiceOf({ start, end }, text, scores.get(start)), value: [{ start, end }] })),
  );
}

function chooseType({ note, prompter }: ActionContext, except?: string): Promise<string> {
  return choose(
    prompter,
    'Entity type',
    named(note.context.schema.entities.map(({ type }) => type).filter((type) => type !== except)),
  );
}

function oddityOf({ note }: ActionContext, span: Span): string | undefined {
  const { start, end } = extent(span);
  const { sentences } = note.context;
  if (sentenceAt(sentences, start) !== sentenceAt(sentences, end - 1))
    return 'That span runs over the end of its sentence. U undoes it.';
}

export async function mark(ctx: ActionContext, given?: string): Promise<string | undefined> {
  const selected = selectedSpan(ctx);
  const type = given ?? (await chooseType(ctx));
  const entity = { type, span: selected.length > 0 ? selected : await chooseWord(ctx, type) };
  ctx.note.edit({ op: 'addEntity', entity });
  ctx.cursor.focus(entityKey(entity));
  return oddityOf(ctx, entity.span);
}

/** As the type that the model came closest to, unless that was rejected there, and else as an event. */
export function markSelection(ctx: ActionContext): Promise<string | undefined> {
  const { proposal, work } = ctx.note;
  const span = selectedSpan(ctx);
  const rejected = new Set(work.decisions.rejectedEntities.map(({ entity }) => entity));
  const misses = proposal.nearMisses.filter(
    (miss) => overlaps(extent(miss.span), extent(span)) && !rejected.has(entityKey({ type: miss.type, span })),
  );
  return mark(ctx, misses.sort((a, b) => b.score - a.score).at(0)?.type ?? 'EVENT');
}

/** A time's value is read from its words, and other times count from it, so a resize can change several values. */
function changedValues({ note }: ActionContext, before: NoteView, from: EntityKey, to: EntityKey): string | undefined {
  const old = new Map(before.entities.map((entity) => [entity.key === from ? to : entity.key, entity]));
  const changes = note.view.entities.flatMap((entity) => {
    const was = old.get(entity.key);
    if (was?.type !== entity.type) return [];
    return was.values.flatMap((value) => {
      const now = entity.values.find(({ name }) => name === value.name);
      if (now?.value === value.value) return [];
      const words = `“${nameOf(entity, note.context.text)}” is now ${now ? wordsOfValue(entity, now) : `without a ${value.name}`}`;
      return [`${words}, and was ${wordsOfValue(was, value)}.`];
    });
  });
  if (changes.length <= 1) return changes.at(0);
  return `${changes[0]} ${plural(changes.length - 1, 'other value')} changed with it.`;
}

function change(ctx: ActionContext, key: EntityKey, to: Mention): string | undefined {
  const { note, cursor, memory } = ctx;
  const before = note.view;
  note.edit({ op: 'changeEntity', key, to });
  if (memory.container === key) memory.container = entityKey(to);
  cursor.focus(entityKey(to));
  const news = [changedValues(ctx, before, key, entityKey(to)), oddityOf(ctx, to.span)];
  return news.filter(Boolean).join(' ') || undefined;
}

export function resize(ctx: ActionContext, span: Span): string | undefined {
  const { key, type } = focusedEntity(ctx);
  return change(ctx, key, { type, span: span.map(({ start, end }) => ({ start, end })) });
}

export async function retypeEntity(ctx: ActionContext): Promise<void> {
  const { key, type, span } = focusedEntity(ctx);
  change(ctx, key, { type: await chooseType(ctx, type), span });
}

export function spanToSelection(ctx: ActionContext): string | undefined {
  const span = selectedSpan(ctx);
  if (span.length === 0) throw new Refusal('Select the text that the entity should cover.');
  const { key, type } =
    ctx.note.view.entities.find((entity) => entity.span.some((a) => span.some((b) => overlaps(a, b)))) ??
    entityToChange(ctx);
  return change(ctx, key, { type, span });
}

const REACH = 200;

/** Moves one edge of the entity by a word. */
export function moveEdge(ctx: ActionContext, edge: 'start' | 'end', outwards: boolean): string | undefined {
  const { key, type, span } = entityToChange(ctx);
  const index = edge === 'start' ? 0 : span.length - 1;
  const { start, end } = extent(span);
  const inside = wordsIn(ctx, span[index]);
  const word =
    edge === 'start'
      ? outwards
        ? wordsIn(ctx, { start: Math.max(0, start - REACH), end: start }).at(-1)
        : inside.at(1)
      : outwards
        ? wordsIn(ctx, { start: end, end: end + REACH }).at(0)
        : inside.at(-2);
  if (!word) throw new Refusal(outwards ? 'There is no word to add.' : 'Only one word is left. X deletes the entity.');
  return change(ctx, key, { type, span: span.with(index, { ...span[index], [edge]: word[edge] }) });
}
