// Self-training as in Lin et al. 2019: a model's confident positive links on unlabelled notes become training data.
import {
  canonicalKey,
  entityKey,
  MACHINE,
  withIds,
  type EntityKey,
  type LinkRef,
} from '../../core/annotation/annotations';
import { selectLinks } from '../../core/annotation/candidates';
import { Coverage } from '../../core/annotation/coverage';
import type { GivenEntity } from '../network/prediction';
import type { LabelledNote } from '../network/targets';
import type { Predictor } from '../runtime/predictor';
import type { TrainingSettings } from './settings';

export interface UnlabelledNote {
  readonly name: string;
  readonly patient?: string;
  readonly text: string;
  /** What anyone has rejected in it, which must not come back as silver. */
  readonly rejectedLinks: readonly LinkRef[];
  readonly rejectedEntities: readonly EntityKey[];
}

/** Nothing in a silver note is covered, so it teaches no negatives. Notes with no confident link are left out. */
export async function makeSilver(
  teacher: Predictor,
  notes: readonly UnlabelledNote[],
  { threshold, weight }: TrainingSettings['silver'],
  findEntities: (text: string) => Promise<readonly GivenEntity[]> = async (text) => (await teacher.tag(text)).mentions,
): Promise<LabelledNote[]> {
  const silver: LabelledNote[] = [];
  for (const { name, patient, text, rejectedLinks, rejectedEntities } of notes) {
    const rejected = new Set(rejectedLinks.map(canonicalKey));
    const mentions = (await findEntities(text)).filter((mention) => !rejectedEntities.includes(entityKey(mention)));
    const { links } = await teacher.relate(text, mentions);
    const confident = selectLinks(
      links.filter(
        (link) =>
          link.score >= threshold && link.type in teacher.model.config.thresholds && !rejected.has(canonicalKey(link)),
      ),
    );
    const annotations = withIds(
      mentions.map((mention) => ({ properties: {}, ...mention })),
      confident,
      { task: name, annotator: MACHINE },
    );
    if (confident.length > 0)
      silver.push({ name, patient, text, annotations, coverage: new Coverage(text, []), silver: { weight } });
  }
  return silver;
}
