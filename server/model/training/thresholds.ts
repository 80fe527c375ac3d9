// Chooses, on dev notes, how likely a link or an entity must be to be suggested.
import type { LinkKind } from '../../core/annotation/annotations';
import type { Thresholds } from '../../core/annotation/candidates';
import { scoreEntities, scoreLinks, scoreLinksExactly, type NotePair } from '../../core/scoring/scoring';

const LINK_STEPS = Array.from({ length: 17 }, (_, i) => (2 + i) / 20);

/** For calibrated scores, the threshold with the best F1 is about half of that F1, so none above 0.5 is tried. */
const ENTITY_STEPS = [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5];

/** A link type other than CONTAINS is suggested only where it is likelier than not, and at least this precise. */
const LEAST_PRECISION = 0.6;
const LEAST_EVIDENCE = 5;

export type Decoder = (thresholds: Thresholds) => NotePair[];

/** The last of the best usable steps. A few notes give a jagged curve, so each F1 is averaged with its neighbours. */
function bestStep(f1: readonly number[], usable: readonly number[] = [...f1.keys()]): number {
  const smooth = f1.map((own, i) =>
    [-2, -1, 0, 1, 2].reduce((sum, d) => sum + (3 - Math.abs(d)) * (f1[i + d] ?? own), 0),
  );
  return usable.reduce((best, i) => (smooth[i] >= smooth[best] ? i : best));
}

export function chooseLinkThreshold(decode: Decoder, type: string, kind: LinkKind = 'TLINK'): number | undefined {
  const scores = LINK_STEPS.map((threshold) => decode({ [type]: threshold })).map((notes) =>
    kind === 'TLINK' ? scoreLinks(notes, type) : scoreLinksExactly(notes, type, kind),
  );
  if (scores[0].reference === 0) return type === 'CONTAINS' ? 0.5 : undefined;
  const usable = [...LINK_STEPS.keys()].filter(
    (i) =>
      type === 'CONTAINS' ||
      (LINK_STEPS[i] >= 0.5 && scores[i].precision >= LEAST_PRECISION && scores[i].predicted >= LEAST_EVIDENCE),
  );
  const f1 = scores.map((score) => score.f1);
  return usable.length > 0 ? LINK_STEPS[bestStep(f1, usable)] : undefined;
}

/** By EVENT F1, since times are too few to choose on. */
export async function chooseEntityThreshold(tagAt: (threshold: number) => Promise<NotePair[]>): Promise<number> {
  const f1: number[] = [];
  for (const threshold of ENTITY_STEPS) f1.push(scoreEntities(await tagAt(threshold), 'EVENT').f1);
  return ENTITY_STEPS[bestStep(f1)];
}
