// Which note to open next.
import type { Note } from '../files/note';
import { Project } from '../project';
import type { Suggester } from '../suggestions/modelSource';
import type { CorpusEntry } from './corpus';

/** Scoring a whole corpus would take an hour, so each call looks at the beginnings of a few more notes. */
const SCORED_PER_CALL = 12;
const SCORED_CHARACTERS = 3000;

/** From the one after `path` round to the one before it. */
function roundFrom(corpus: readonly CorpusEntry[], path?: string): CorpusEntry[] {
  const index = corpus.findIndex((entry) => entry.path === path);
  return [...corpus.slice(index + 1), ...corpus.slice(0, Math.max(0, index))];
}

/** My notes in progress and those that have room for me. */
export function notesAfter(corpus: readonly CorpusEntry[], path?: string): CorpusEntry[] {
  return roundFrom(corpus, path).filter(({ state, hasRoom }) => state === 'inprogress' || (state === 'new' && hasRoom));
}

/** One that two have completed and nobody has taken, or that waits for me. */
export function nextToAdjudicate(corpus: readonly CorpusEntry[], path: string, me: string): CorpusEntry | undefined {
  return roundFrom(corpus, path).find((entry) => {
    const {
      stage,
      annotators = [],
      adjudicator,
      waitsFor = [],
    } = entry.passes.find(({ pass }) => pass === entry.pass) ?? {};
    if (stage === 'gold') return waitsFor.length > 0 && (adjudicator ?? me) === me;
    return stage === 'ready' ? annotators.length > 1 : stage === 'adjudicating' && adjudicator === me;
  });
}

/** The mean chance of being wrong, over the decisions that the model would put to the annotator. */
export async function uncertainty(model: Suggester, text: string): Promise<number> {
  const { mentions, nearMisses } = await model.tag(text);
  const { links, properties } = await model.relate(text, mentions);
  const scores = [
    ...[...mentions, ...nearMisses, ...links].map(({ score }) => score).filter((score) => score >= 0.1),
    ...Object.values(properties).flatMap((entity) =>
      'DocTimeRel' in entity ? [Math.max(...Object.values(entity.DocTimeRel))] : [],
    ),
  ];
  return scores.reduce((sum, score) => sum + Math.min(score, 1 - score), 0) / Math.max(1, scores.length);
}

/** Remembers scores for one model. */
export class UncertaintyOrder {
  private readonly scores = new Map<string, number>();

  constructor(private readonly model: Suggester) {}

  async leastSure(notes: readonly CorpusEntry[], project: Project): Promise<CorpusEntry | undefined> {
    const textOf = (path: string): string =>
      project.text(project.notes.find((note) => note.notePath === path) as Note).text;
    await this.model.describe();
    for (const { path } of notes.filter((note) => !this.scores.has(note.path)).slice(0, SCORED_PER_CALL)) {
      const score = async (): Promise<number> => uncertainty(this.model, textOf(path).slice(0, SCORED_CHARACTERS));
      // A note that cannot be read goes last; opening it says why.
      this.scores.set(path, await score().catch(() => -1));
    }
    return notes.toSorted((a, b) => (this.scores.get(b.path) ?? -2) - (this.scores.get(a.path) ?? -2)).at(0);
  }
}
