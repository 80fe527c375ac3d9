// Marking, resizing and retyping entities.
import { entityKey, type EntityKey, type Mention } from '../../core/annotation/annotations';
import { Refusal } from '../../core/base/refusal';
import {} from '../../core/editing/view';
import { sentenceAt } from '../../core/text/sentences';
import { choiceOf } from '../../core/editing/wording';
import { extent, holds, overlaps, type Range, type Span } from '../../core/text/span';
import { LINE_END, wordsOf, type Word } from '../../core/text/words';
import { choose, named } from './prompter';
import { focusedEntity, type Scene } from './actionContext';

/** Without white space at the edges. Several selections make a disjoint span. */
export function selectedSpan({ note, cursor }: Scene): Span {
  return cursor.selections
    .map(({ start, end }) => {
      const words = note.context.text.slice(start, end);
      return { start: end - words.trimStart().length, end: start + words.trimEnd().length };
    })
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start);
}

function wordsIn({ note }: Scene, range: Range): Word[] {
  return wordsOf(note.context.text, range).filter(({ text }) => text !== LINE_END);
}

/** The word at the caret comes first, then those of the sentence that the model came closest to marking. */
function chooseWord(scene: Scene, type: string): Promise<Span> {
  const { note, cursor, prompter } = scene;
  const { text, sentences } = note.context;
  const sentence = sentences.at(cursor.sentence) ?? { start: 0, end: 0 };
  const { visible = sentence } = scene;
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
  const words = wordsIn(scene, around).filter(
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

function chooseType({ note, prompter }: Scene, except?: string): Promise<string> {
  return choose(
    prompter,
    'Entity type',
    named(note.context.schema.entities.map(({ type }) => type).filter((type) => type !== except)),
  );
}

function oddityOf({ note }: Scene, span: Span): string | undefined {
  const { start, end } = extent(span);
  const { sentences } = note.context;
  if (sentenceAt(sentences, start) !== sentenceAt(sentences, end - 1))
    return 'That span runs over the end of its sentence. U undoes it.';
}

export async function mark(scene: Scene, given?: string): Promise<string | undefined> {
  const selected = selectedSpan(scene);
  const type = given ?? (await chooseType(scene));
  const entity = { type, span: selected.length > 0 ? selected : await chooseWord(scene, type) };
  scene.note.edit({ op: 'addEntity', entity });
  scene.cursor.focus(entityKey(entity));
  return oddityOf(scene, entity.span);
}

/** As the type that the model came closest to, unless that was rejected there, and else as an event. */
export function markSelection(scene: Scene): Promise<string | undefined> {
  const { proposal, work } = scene.note;
  const span = selectedSpan(scene);
  const rejected = new Set(work.decisions.rejectedEntities.map(({ entity }) => entity));
  const misses = proposal.nearMisses.filter(
    (miss) => overlaps(extent(miss.span), extent(span)) && !rejected.has(entityKey({ type: miss.type, span })),
  );
  return mark(scene, misses.sort((a, b) => b.score - a.score).at(0)?.type ?? 'EVENT');
}

function change(scene: Scene, key: EntityKey, to: Mention): string | undefined {
  const { note, cursor, memory } = scene;
  note.edit({ op: 'changeEntity', key, to });
  if (memory.container === key) memory.container = entityKey(to);
  cursor.focus(entityKey(to));
  return oddityOf(scene, to.span);
}

export function resize(scene: Scene, span: Span): string | undefined {
  const { key, type } = focusedEntity(scene);
  return change(scene, key, { type, span: span.map(({ start, end }) => ({ start, end })) });
}

export async function retypeEntity(scene: Scene): Promise<void> {
  const { key, type, span } = focusedEntity(scene);
  change(scene, key, { type: await chooseType(scene, type), span });
}

export function spanToSelection(scene: Scene): string | undefined {
  const span = selectedSpan(scene);
  if (span.length === 0) throw new Refusal('Select the text that the entity should cover.');
  const { key, type } =
    scene.note.view.entities.find((entity) => entity.span.some((a) => span.some((b) => overlaps(a, b)))) ??
    focusedEntity(scene);
  return change(scene, key, { type, span });
}

const REACH = 200;

/** Moves one edge of the entity by a word. */
export function moveEdge(scene: Scene, edge: 'start' | 'end', outwards: boolean): string | undefined {
  const { key, type, span } = focusedEntity(scene);
  const index = edge === 'start' ? 0 : span.length - 1;
  const { start, end } = extent(span);
  const inside = wordsIn(scene, span[index]);
  const word =
    edge === 'start'
      ? outwards
        ? wordsIn(scene, { start: Math.max(0, start - REACH), end: start }).at(-1)
        : inside.at(1)
      : outwards
        ? wordsIn(scene, { start: end, end: end + REACH }).at(0)
        : inside.at(-2);
  if (!word) throw new Refusal(outwards ? 'There is no word to add.' : 'Only one word is left. X deletes the entity.');
  return change(scene, key, { type, span: span.with(index, { ...span[index], [edge]: word[edge] }) });
}
