// What was learned live, and how it changes a model's scores.
import type { EntityKey } from '../../core/annotation/annotations';
import {
  reaches,
  type PropertyScores,
  type Relating,
  type ScoredLink,
  type ScoredMention,
  type Tagging,
} from '../../core/annotation/candidates';
import { sentencesOf } from '../../core/text/sentences';
import { compareSpans } from '../../core/text/span';
import type { LabelSets } from '../network/config';
import { decodeAllTags, MIN_SCORE, type ScoredEntities, type ScoredWords } from '../network/decode';
import { headWidth, kindOf, pairRow, TIMEX } from '../network/labels';
import { shifted, type Linear, type Shape } from './linear';
import { pairRows, valueRows, wordRows, type Row } from './rows';
import { coveredBy, EDGES, foundRows, KEEP, KEPT, MOVES, withoutOverlaps, type FoundEntity } from './spans';
import type { LearnedThresholds } from './tally';

export interface Term {
  readonly linear: Linear;
  /** From 0 to 1: what the term is multiplied by before it is added. */
  readonly share: number;
}

export function shapesOf(labels: LabelSets): Record<string, Shape> {
  const shape = (head: string, slots: number): [string, Shape] => [head, { answers: headWidth(labels, head), slots }];
  const values = Object.keys(labels.properties).map((name) => shape(name, 2 ** 15));
  return Object.fromEntries([
    shape('tags', 2 ** 18),
    [KEEP, { answers: 2, slots: 2 ** 15 }],
    [EDGES, { answers: MOVES.length, slots: 2 ** 17 }],
    shape('pairs', 2 ** 19),
    ...values,
  ]);
}

export class Adaptation {
  constructor(
    private readonly labels: LabelSets,
    readonly terms: Readonly<Record<string, Term>>,
    readonly thresholds: LearnedThresholds,
    /** In place of the model's own. */
    readonly rejected: readonly number[],
  ) {}

  /** `own` is what the model found in these `runs`, and `relate` scores that. */
  async entities(
    runs: readonly ScoredWords[],
    own: Tagging,
    threshold: number,
    relate: () => Promise<ScoredEntities>,
  ): Promise<Tagging> {
    const revises = this.terms[KEEP].share + this.terms[EDGES].share > 0;
    const found = revises ? foundRows(runs, own.mentions, await relate()) : [];
    const revised = new Map(found.map((entity) => [entity.mention, this.revised(entity, threshold)]));
    const choices = own.mentions.map((mention) => revised.get(mention) ?? { staying: [mention], moving: [] });
    const kept = withoutOverlaps([
      ...choices.flatMap(({ moving }) => moving),
      ...choices.flatMap(({ staying }) => staying),
    ]).sort((a, b) => compareSpans(a.span, b.span));
    if (this.terms.tags.share === 0) return { ...own, mentions: kept };
    const isTaken = coveredBy([...own.mentions, ...kept]);
    const outside = (row: Row): number[] => row.prior.map((_, tag) => Number(tag === 0));
    const more = decodeAllTags(
      runs.map((run) => ({
        ...run,
        probabilities: wordRows(run).map((row, i) => (isTaken(run.words[i]) ? outside(row) : this.adapt('tags', row))),
      })),
      this.labels,
      threshold,
    );
    return { ...more, mentions: [...kept, ...more.mentions].sort((a, b) => compareSpans(a.span, b.span)) };
  }

  /** An entity that is kept, as it is, and as it would be moved. */
  private revised(
    { mention, keep, edges, moved }: FoundEntity,
    threshold: number,
  ): Record<'staying' | 'moving', ScoredMention[]> {
    const score = this.terms[KEEP].share === 0 ? mention.score : this.adapt(KEEP, keep)[KEPT];
    if (score < Math.min(threshold, mention.score)) return { staying: [], moving: [] };
    const chances = this.adapt(EDGES, edges).map((chance, move) => (moved[move] ? chance : 0));
    const move = chances.indexOf(Math.max(...chances));
    return { staying: [{ ...mention, score }], moving: move > 0 && moved[move] ? [{ ...moved[move], score }] : [] };
  }

  relations(text: string, scored: ScoredEntities): Relating {
    const { forEffort } = this.thresholds;
    const links = this.terms.pairs.share === 0 ? scored.links : this.links(text, scored);
    return {
      properties: this.properties(scored),
      links: links.map((link) => ({ ...link, saves: reaches(link, forEffort) })),
    };
  }

  private adapt(head: string, row: Row): number[] {
    const { linear, share } = this.terms[head];
    return shifted(row.prior, linear.termOf(row), share);
  }

  private properties(scored: ScoredEntities): Relating['properties'] {
    const properties: Record<EntityKey, PropertyScores> = { ...scored.properties };
    for (const [name, values] of Object.entries(this.labels.properties)) {
      for (const row of this.terms[name].share === 0 ? [] : valueRows(scored, this.labels, name)) {
        const scores = this.adapt(name, row).map((p, i) => [values[i], p] as const);
        const own = Object.fromEntries(scores.filter(([value]) => value !== TIMEX));
        properties[row.key] = { ...properties[row.key], [name]: own };
      }
    }
    return properties;
  }

  private links(text: string, scored: ScoredEntities): ScoredLink[] {
    const links: ScoredLink[] = [];
    for (const row of pairRows(scored, this.labels, sentencesOf(text))) {
      const probabilities = this.adapt('pairs', row);
      this.labels.linkTypes.forEach((type, t) => {
        const offer = (source: EntityKey, target: EntityKey, score: number): void => {
          if (score >= MIN_SCORE) links.push({ kind: kindOf(this.labels, type), source, type, target, score });
        };
        offer(row.first.key, row.second.key, probabilities[pairRow(t, true)]);
        offer(row.second.key, row.first.key, probabilities[pairRow(t, false)]);
      });
    }
    return links;
  }
}
