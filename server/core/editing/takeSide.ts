// Settles a disagreement as one of the two annotators had it.
import { present, type Side } from '../adjudication/differences';
import type { Dispute, EntityDispute, LinkDispute } from '../adjudication/rulings';
import { entityKey, givenValues, type EntityKey, type ItemKey } from '../annotation/annotations';
import type { Draft } from './draft';
import type { NoteView } from './view';

/** Whose item stands for a disagreement on screen. */
export function drawnSide(dispute: Dispute): Side {
  return ('refs' in dispute ? dispute.refs : dispute.entities)[0] ? 0 : 1;
}

function takeEntity(draft: Draft, shown: EntityKey, { entities, names }: EntityDispute, side: Side): void {
  const [chosen, stored] = [entities[side], draft.stored(shown)];
  if (!chosen) return stored ? draft.deleteEntity(stored) : draft.rejectEntity(shown);
  // Where the adjudicator has put both spans in the gold, only the values of the one that is shown are open.
  const key = stored?.type === chosen.type && draft.stored(entityKey(chosen)) ? shown : entityKey(chosen);
  if (key !== shown && !draft.stored(key)) draft.moveEntity(shown, chosen);
  // Of an entity that is in the gold already, the adjudicator may have changed other values.
  const values = Object.entries(givenValues(chosen.properties)).filter(
    ([name]) => stored?.type !== chosen.type || names.includes(name),
  );
  draft.takeValues(key, Object.fromEntries(values), chosen);
  for (const other of present(entities).map(entityKey)) if (!draft.stored(other)) draft.rejectEntity(other);
}

/** Choosing a link chooses those of its ends that only one person has. */
function takeLink(draft: Draft, { refs }: LinkDispute, side: Side, view: NoteView): void {
  const chosen = refs[side];
  for (const ref of present(refs)) if (ref !== chosen) draft.rejectLink(ref);
  if (!chosen) return;
  for (const end of [chosen.source, chosen.target]) {
    const dispute = view.disputes.get(end);
    if (dispute && !draft.stored(end)) takeSide(draft, end, drawnSide(dispute), view);
  }
  draft.addLink(chosen);
}

export function takeSide(draft: Draft, key: ItemKey, side: Side, view: NoteView): void {
  const dispute = view.disputes.get(key);
  if (!dispute) return;
  if ('refs' in dispute) takeLink(draft, dispute, side, view);
  else takeEntity(draft, key as EntityKey, dispute, side);
}
