// The adjudicator's own actions.
import { present, type Side } from '../../core/adjudication/differences';
import type { Dispute } from '../../core/adjudication/rulings';
import { entityKey } from '../../core/annotation/annotations';
import { listed } from '../../core/base/listed';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { isPending, rangeOf, type Item } from '../../core/editing/view';
import type { Note } from '../../project/files/note';
import { passOf } from '../../project/files/whichFile';
import { recordOf } from '../../project/work/compared';
import { SO_FAR } from '../../project/work/contest';
import { keepGold } from '../../project/work/gold';
import { adjudicationBy, standingOf, whyNotAdjudicated } from '../../project/work/standing';
import { describeUncompared, filesToCome, uncomparedIn, type Uncompared } from '../../project/work/uncompared';
import { focusedItem, type ActionContext } from './actionContext';
import { placedProblems } from './problems';
import { choose } from './prompter';
import { namesToCome } from './teamNotices';

/** Goes to the first disagreement that ends after this offset, and round to the start if need be. */
export function goToDispute({ note, cursor }: ActionContext, offset: number = 0): string {
  const { disputes, items } = note.view;
  const open = items.filter(({ key }) => disputes.has(key));
  const next = (open.find((item) => rangeOf(item).end > offset) ?? open.at(0))?.key;
  if (!next) note.refreshTeam();
  const toCome = listed(namesToCome(note));
  if (!next)
    return toCome
      ? `This round is settled. Shift+C goes on to ${toCome}.`
      : 'Nothing is in dispute. Shift+C writes the gold.';
  cursor.focus(next);
  return `${plural(disputes.size, 'disagreement')} left${toCome && `, with ${toCome} still to come`}.`;
}

function enterRound(ctx: ActionContext): string {
  const [first, second] = ctx.note.context.contest?.annotators ?? [];
  const left = goToDispute(ctx);
  return first === SO_FAR && second ? `${second} is compared with the ${SO_FAR}. ${left}` : left;
}

function openAdjudication({ note }: ActionContext): void {
  note.open({ viewing: undefined, adjudicates: true });
  const { context, lock } = note;
  if (context.contest || !lock) return;
  note.open({ adjudicates: undefined });
  throw Refusal.from(lock);
}

/** For work that was completed or changed after the gold was written. */
async function takeInOrKeepGold(ctx: ActionContext, task: Note, late: readonly Uncompared[]): Promise<string | void> {
  const { note, prompter } = ctx;
  const files = filesToCome(late);
  // They are read before the question, so that the answer covers no later change.
  const records = files.map(recordOf);
  const takesIn = await choose(prompter, describeUncompared(late), [
    { label: 'Compare it with the gold', description: 'in a further round', value: true },
    { label: 'Keep the gold', description: 'this work is left out, and not reported again', value: false },
  ]);
  if (!takesIn) {
    keepGold(task, files[0].pass, { text: note.context.text, encoding: note.encoding as string }, records);
    note.refresh();
    return 'The gold stays as it is.';
  }
  openAdjudication(ctx);
  if (note.state === 'completed') note.reopen();
  if (note.view.disputes.size > 0) return enterRound(ctx);
  if (note.lock) throw Refusal.from(note.lock);
  return completeAdjudication(ctx);
}

export async function adjudicate(ctx: ActionContext): Promise<string | void> {
  const { note } = ctx;
  const task = note.taskOfAll();
  const pass = passOf(task, note.annotator);
  const standing = standingOf(task, pass);
  const { stage, adjudication } = standing;
  const reason = adjudication ? undefined : whyNotAdjudicated(standing);
  if (reason) throw new Refusal(reason);
  const isMine = !adjudication || adjudicationBy(task, pass, note.me)?.progress === 'completed';
  const late = stage === 'gold' && isMine ? uncomparedIn(task, pass, standing) : [];
  if (filesToCome(late).length > 0) return takeInOrKeepGold(ctx, task, late);
  openAdjudication(ctx);
  return note.lock?.message ?? enterRound(ctx);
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

/** Asks about what is left to look at, and goes to it unless the adjudicator goes on. Problems wait for the last round. */
async function goesOnDespiteDoubts({ note, cursor, prompter }: ActionContext, isLast: boolean): Promise<boolean> {
  const { view, context } = note;
  const theirs = new Set<string>(context.contest?.entities.flatMap(({ sides }) => present(sides).map(entityKey)));
  const undecided = view.entities.filter(
    (entity) => view.disputes.has(entity.key) || (isPending(entity) && !theirs.has(entity.key)),
  );
  const problems = placedProblems(note).filter(
    ({ code, severity }) => isLast && code !== 'missing-doctimerel' && severity !== 'info',
  );
  const doubts: [count: number, noun: string, first: string | undefined][] = [
    [undecided.length, 'undecided item', undecided.at(0)?.key],
    [problems.length, 'problem', problems.flatMap(({ keys }) => keys).at(0)],
  ];
  const left = doubts.filter(([count]) => count > 0);
  if (left.length === 0) return true;
  const title = `The gold would have ${left.map(([count, noun]) => plural(count, noun)).join(' and ')}`;
  const goesOn = await choose(prompter, title, [
    { label: 'Keep working', value: false },
    {
      label: isLast ? 'Write the gold anyway' : 'Go on anyway',
      description: 'undecided values stay empty',
      value: true,
    },
  ]);
  if (!goesOn) cursor.focus(left[0][2]);
  return goesOn;
}

/** Ends the round. After the last one, or where those that follow need no decision, it writes the gold. */
export async function completeAdjudication(ctx: ActionContext): Promise<string | void> {
  const { note, cursor } = ctx;
  const open = [...note.view.disputes].filter(([, dispute]) => !mayStayOpen(dispute));
  if (open.length > 0) {
    cursor.focus(open[0][0]);
    throw new Refusal(
      `Gold holds only what was decided, and ${plural(open.length, 'disagreement is', 'disagreements are')} open.`,
    );
  }
  note.refreshTeam();
  const toCome = listed(namesToCome(note));
  if (toCome) {
    if (!(await goesOnDespiteDoubts(ctx, false))) return;
    note.nextRound();
    if (note.view.disputes.size > 0) return enterRound(ctx);
  }
  if (!(await goesOnDespiteDoubts(ctx, true))) return;
  note.complete();
  return toCome ? `Nothing was left to decide for ${toCome}. The gold is written.` : 'The gold is written.';
}
