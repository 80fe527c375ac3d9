// Lets a training run learn whose events they are, also from a base model that has no such head.
import type { Relating } from '../../core/annotation/candidates';
import { EXPERIENCER } from '../../core/annotation/experiencer';
import { impliesPatients, withImpliedPatients } from '../live/impliedPatients';
import type { LabelledNote } from '../network/targets';
import { Predictor } from '../runtime/predictor';
import type { TrainingRun } from './train';

async function withPatients({ base, notes, device }: TrainingRun): Promise<LabelledNote[]> {
  const isAsked = EXPERIENCER in base.config.labels.properties && notes.some(impliesPatients);
  await using predictor = isAsked ? await Predictor.open(base, device) : undefined;
  const scoresOf = async (note: LabelledNote): Promise<Relating['properties']> => {
    if (!predictor || !impliesPatients(note)) return {};
    const mentions = [...note.annotations.entities, ...(note.context ?? [])].map(({ type, span }) => ({ type, span }));
    return (await predictor.relate(note.text, mentions)).properties;
  };
  const taught: LabelledNote[] = [];
  for (const note of notes) taught.push(withImpliedPatients(note, await scoresOf(note)));
  return taught;
}

/** The head is added once the notes have two values for it to tell apart. */
export async function withExperiencerHead(run: TrainingRun): Promise<TrainingRun> {
  const notes = await withPatients(run);
  const events = notes.flatMap(({ annotations }) => annotations.entities).filter(({ type }) => type === 'EVENT');
  const values = new Set(events.map(({ properties }) => properties[EXPERIENCER]).filter(Boolean));
  if (values.size < 2 || EXPERIENCER in run.base.config.labels.owners) return { ...run, notes };
  return { ...run, notes, settings: { ...run.settings, heads: { [EXPERIENCER]: 'EVENT', ...run.settings.heads } } };
}
