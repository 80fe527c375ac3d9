import type { Hover } from 'vscode-languageserver';
import type { ShownEntity, ShownValue, SuggestionSource } from '../../core/editing/view';
import { anchorWords, linkTitle, nameOf, percent } from '../../core/editing/wording';
import type { Position } from '../../protocol';
import type { Surface } from './surface';

/** A note's words must not become links, images or markup. */
function literal(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

const SOURCES: Record<SuggestionSource, string> = {
  model: 'by the model',
  preannotation: 'by the pre-annotation',
  annotator: 'by an annotator',
  header: "by the note's header",
  'earlier note': 'by your labels in an earlier note',
  terms: "by the project's terms",
};

const state = (confirmed: boolean): string => (confirmed ? 'confirmed' : '*suggested*');

function valueLine({ scores }: ShownEntity, { name, value, pointsTo, confirmed }: ShownValue): string {
  const likely = Object.entries(scores[name] ?? {})
    .filter(([, score]) => score >= 0.01)
    .sort((a, b) => b[1] - a[1]);
  const model = likely.map(([each, score]) => `${each} ${percent(score)}`).join(', ');
  return `- ${literal(name)} **${literal(pointsTo ?? value)}**, ${state(confirmed)}${model && ` (${literal(model)})`}`;
}

function describe({ text, view }: Surface, entity: ShownEntity): string {
  const grounds =
    entity.score === undefined ? entity.suggestedBy && SOURCES[entity.suggestedBy] : percent(entity.score);
  const values = entity.values.filter(({ name, isDefault }) => !isDefault || name === 'Class' || name in entity.scores);
  const anchor = anchorWords(view, entity, text);
  const links = view.links.filter(({ source, target }) => source === entity || target === entity);
  return [
    `**${literal(entity.type)}** ${literal(nameOf(entity, text))}, ${state(entity.confirmed)}${grounds ? ` (${grounds})` : ''}\n`,
    ...values.map((value) => valueLine(entity, value)),
    ...(anchor ? [`- ${literal(anchor)}`] : []),
    ...links.map((link) => `- ${literal(linkTitle(link, text))}, ${state(link.confirmed)}`),
  ].join('\n');
}

export function hover(surface: Surface, position: Position): Hover | null {
  const offset = surface.layout.offset(position);
  const entities = surface.view.entities.filter(({ span }) =>
    span.some(({ start, end }) => start <= offset && offset <= end),
  );
  if (entities.length === 0) return null;
  const value = entities.map((entity) => describe(surface, entity)).join('\n\n---\n\n');
  return { contents: { kind: 'markdown', value }, range: surface.layout.range(entities[0].span[0]) };
}
