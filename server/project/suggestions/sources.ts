// The sources of suggestions that need no model. Where entities overlap, the earlier source wins, and the terms come last.
import type { EarlierWork } from '../../core/editing/earlierWork';
import { NO_PROPOSAL, type NoteContext, type Proposal, type ProposedEntity } from '../../core/editing/view';
import type { Terms } from '../../core/history/terms';
import { docTimeOf } from '../../core/time/header';
import type { StartingPoint } from '../work/startingPoint';

/** What a note's project and patient add. */
export interface Surroundings {
  readonly terms?: Terms;
  readonly earlier?: EarlierWork;
}

/**
 * From the note's header, a pre-annotation file, an entity pass that ended after the annotator began, their own work on
 * earlier notes, and the project's terms.
 */
export function givenProposal(
  context: NoteContext,
  start: Pick<StartingPoint, 'suggested' | 'entitiesSettled'> | undefined,
  { terms, earlier }: Surroundings = {},
): Proposal {
  const { entities = [], links = [] } = start?.suggested ?? {};
  const docTime = docTimeOf(context.text, context.dating);
  const carried = earlier?.carriedTo(context);
  const found: ProposedEntity[] = [
    ...(docTime ? [{ ...docTime, source: 'header' as const }] : []),
    ...(carried?.entities ?? []),
    ...(terms?.find(context.text) ?? []).map(({ start: from, end }) => ({
      type: 'EVENT',
      span: [{ start: from, end }],
      source: 'terms' as const,
    })),
  ];
  return {
    ...NO_PROPOSAL,
    suggestsValues: true,
    entities: [...entities, ...(start?.entitiesSettled ? [] : found)],
    givenLinks: [...links, ...(carried?.links ?? [])],
    copies: carried?.copies,
  };
}
