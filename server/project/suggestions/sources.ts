// The sources of suggestions that need no model. Where entities overlap, the earlier source wins.
import { NO_PROPOSAL, type NoteContext, type Proposal } from '../../core/editing/view';
import { docTimeOf } from '../../core/time/header';
import type { StartingPoint } from '../work/startingPoint';

/** From a pre-annotation file, from an entity pass that ended after the annotator began, and from the note's header. */
export function givenProposal({ text, dating }: NoteContext, start: StartingPoint | undefined): Proposal {
  const { entities = [], links: givenLinks = [] } = start?.suggested ?? {};
  const docTime = start?.entitiesSettled ? undefined : docTimeOf(text, dating);
  const header = docTime ? [{ ...docTime, source: 'header' as const }] : [];
  return { ...NO_PROPOSAL, suggestsValues: true, entities: [...entities, ...header], givenLinks };
}
