// The adjudicator's own actions.
import { present, type Side } from '../../core/adjudication/differences';
import type { Dispute } from '../../core/adjudication/rulings';
import { entityKey } from '../../core/annotation/annotations';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { isPending, rangeOf, type Item } from '../../core/editing/view';
import { passOf } from '../../project/files/whichFile';
import { standingOf, whyNotAdjudicated } from '../../project/work/standing';
import { focusedItem, type ActionContext } from './actionContext';
import { placedProblems } from './problems';
import { choose } from './prompter';

/** Goes to the first disagreement that ends after this offset, and round to the start if need be. */
export function goToDispute({ note, cursor }: ActionContext, offset: number = 0): string {
  const { disputes, items } = note.view;
  const open = items.filter(({ key }) => disputes.has(key));
  const next = (open.find((item) => rangeOf(item).end > offset) ?? open.at(0))?.key;
  if (!next) return 'Nothing is in dispute. Shift+C writes the gold.';
  cursor.focus(next);
  return `${plural(disputes.size, 'disagreement')} left.`;
}

export function adjudicate(ctx: ActionContext): string {
  const { note } = ctx;
  const task = note.taskOfAll();
  const standing = standingOf(task, passOf(task, note.annotator));
  const reason = standing.adjudication ? undefined : whyNotAdjudicated(standing);
  if (reason) throw new Refusal(reason);
  note.open({ viewing: undefined, adjudicates: true });
  const { context, lock } = note;
  if (context.contest || !lock) return goToDispute(ctx);
  note.open({ adjudicates: undefined });
  throw Refusal.from(lock);
}

export function focusedDispute(ctx: ActionContext): { item: Item; dispute: Dispute } {
  if (!ctx.note.context.contest) throw new Refusal('That is for adjudicating, which the command "Adjudicate" begins.');
  const item = focusedItem(ctx);
  const dispute = ctx.note.view.disputes.get(item.key);
  if (!dispute) throw new Refusal('The two do not differ on that. N goes to the next disagreement.');
  return { item, dispute };
}

export function takeSide(ctx: ActionContext, side: Side): string {
  const { note } = ctx;
  const { item } = focusedDispute(ctx);
  if (!note.edit({ op: 'takeSide', key: item.key, side }))
    throw new Refusal(
      `${note.context.contest?.annotators[side]} left that undecided. Take the other side, or set the value yourself.`,
    );
  return goToDispute(ctx, rangeOf(item).start);
}

/** Enter confirms the values of what the adjudicator added, and takes nobody's side. */
export function leaveSentence(ctx: ActionContext): string {
  const { note, cursor } = ctx;
  const { disputes } = note.view;
  const keys = cursor.itemsHere().flatMap((item) => (isPending(item) && !disputes.has(item.key) ? [item.key] : []));
  const passes = cursor.itemsHere().some(({ key }) => disputes.has(key));
  note.edit({ op: 'accept', keys });
  const left = goToDispute(ctx, note.context.sentences.at(cursor.sentence)?.end);
  return passes ? `Enter takes no side, so that sentence stays open. ${left}` : left;
}

/** Where one left a value undecided, the gold may do so too. */
function mayStayOpen(dispute: Dispute): boolean {
  if ('refs' in dispute || dispute.isUnmarked) return false;
  return present(dispute.entities).some(({ properties }) => dispute.names.every((name) => !properties[name]));
}

/** What is left to look at before the gold is written, with the first item of each kind. */
function doubts({ note }: ActionContext): [count: number, noun: string, first: string | undefined][] {
  const { view, context } = note;
  const theirs = new Set<string>(context.contest?.entities.flatMap(({ sides }) => present(sides).map(entityKey)));
  const undecided = view.entities.filter(
    (entity) => view.disputes.has(entity.key) || (isPending(entity) && !theirs.has(entity.key)),
  );
  const problems = placedProblems(note).filter(
    ({ code, severity }) => code !== 'missing-doctimerel' && severity !== 'info',
  );
  return [
    [undecided.length, 'undecided item', undecided.at(0)?.key],
    [problems.length, 'problem', problems.flatMap(({ keys }) => keys).at(0)],
  ];
}

export async function completeAdjudication(ctx: ActionContext): Promise<string | void> {
  const { note, cursor, prompter } = ctx;
  const open = [...note.view.disputes].filter(([, dispute]) => !mayStayOpen(dispute));
  if (open.length > 0) {
    cursor.focus(open[0][0]);
    throw new Refusal(
      `Gold holds only what was decided, and ${plural(open.length, 'disagreement is', 'disagreements are')} open.`,
    );
  }
  const left = doubts(ctx).filter(([count]) => count > 0);
  if (left.length > 0) {
    const title = `The gold would have ${left.map(([count, noun]) => plural(count, noun)).join(' and ')}`;
    const goesOn = await choose(prompter, title, [
      { label: 'Keep working', value: false },
      { label: 'Write the gold anyway', description: 'undecided values stay empty', value: true },
    ]);
    if (!goesOn) return cursor.focus(left[0][2]);
  }
  note.complete();
  return 'The gold is written.';
}
