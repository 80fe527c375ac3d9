// The sources of suggestions that need no model. Where entities overlap, the earlier source wins.
import { docTimeOf } from '../../core/time/header';
import { NO_PROPOSAL, type NoteContext, type Proposal } from '../../core/editing/view';
import type { StartingPoint } from '../work/startingPoint';

type Offer = Partial<Pick<Proposal, 'entities' | 'givenLinks'>>;
type Source = (context: NoteContext, start: StartingPoint | undefined) => Offer;

/** A pre-annotation file, and an entity pass that ended after the annotator began. */
const earlierFiles: Source = (_, start) => ({
  entities: start?.suggested.entities,
  givenLinks: start?.suggested.links,
});

const header: Source = ({ text }, start) => {
  const docTime = docTimeOf(text);
  return docTime && !start?.entitiesSettled ? { entities: [{ ...docTime, source: 'header' }] } : {};
};

const SOURCES = [earlierFiles, header];

export function givenProposal(context: NoteContext, start: StartingPoint | undefined): Proposal {
  const offers = SOURCES.map((source) => source(context, start));
  return {
    ...NO_PROPOSAL,
    suggestsValues: true,
    entities: offers.flatMap(({ entities = [] }) => entities),
    givenLinks: offers.flatMap(({ givenLinks = [] }) => givenLinks),
  };
}
