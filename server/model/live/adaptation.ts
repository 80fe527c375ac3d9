// What was learned live, and how it changes a model's scores.
import type { EntityKey } from '../../core/annotation/annotations';
import { reaches, type PropertyScores, type Relating, type ScoredLink } from '../../core/annotation/candidates';
import { sentencesOf } from '../../core/text/sentences';
import type { LabelSets } from '../network/config';
import { MIN_SCORE, type ScoredEntities, type ScoredWords } from '../network/decode';
import { headWidth, kindOf, pairRow, TIMEX } from '../network/labels';
import { shifted, type Linear, type Shape } from './linear';
import { pairRows, valueRows, wordRows, type Row } from './rows';
import type { LearnedThresholds } from './tally';

export interface Term {
  readonly linear: Linear;
  /** From 0 to 1: what the term is multiplied by before it is added. */
  readonly share: number;
}

export function shapesOf(labels: LabelSets): Record<string, Shape> {
  const shape = (head: string, slots: number): [string, Shape] => [head, { answers: headWidth(labels, head), slots }];
  const values = Object.keys(labels.properties).map((name) => shape(name, 2 ** 15));
  return Object.fromEntries([shape('tags', 2 ** 18), shape('pairs', 2 ** 19), ...values]);
}

export class Adaptation {
  constructor(
    private readonly labels: LabelSets,
    readonly terms: Readonly<Record<string, Term>>,
    readonly thresholds: LearnedThresholds,
    /** In place of the model's own. */
    readonly rejected: readonly number[],
  ) {}

  words(scored: ScoredWords): ScoredWords {
    if (this.terms.tags.share === 0) return scored;
    return { ...scored, probabilities: wordRows(scored).map((row) => this.adapt('tags', row)) };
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
