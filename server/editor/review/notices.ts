// What the annotator should know of the note's place in its project. None of it stops the work.
import { GOLD } from '../../core/annotation/annotations';
import type { Complaint } from '../../core/base/refusal';
import { hiddenUntilReadable } from '../../project/visibility';
import { completedFiles } from '../../project/work/standing';
import type { OpenNote } from '../session/openNote';
import { entityPassNotice } from './entityPass';

/** Two have completed it and nobody has taken it, or its gold is on show and came from no adjudication. */
export function mayAdjudicate({ role, annotator, isBlindByChoice }: OpenNote): boolean {
  const standing = role?.standing;
  if (!standing || standing.adjudication || isBlindByChoice) return false;
  return standing.stage === 'gold'
    ? annotator === GOLD
    : standing.stage === 'ready' && completedFiles(standing).length > 1;
}

function tooLate({ role, lock, isBlindByChoice }: OpenNote): Complaint | undefined {
  const { stage, adjudication } = role?.standing ?? {};
  if (lock || isBlindByChoice) return undefined;
  if (stage === 'gold')
    return { message: 'This note has its gold already. Work here does not change that.', cure: 'showGold' };
  return (
    adjudication && { message: `${adjudication.annotator} is adjudicating this note, and will not see work done here.` }
  );
}

function unreadRules({ task }: OpenNote): Complaint | undefined {
  const message = task?.problem && task.isBlind && hiddenUntilReadable(task.problem);
  return message ? { message } : undefined;
}

function notBlind({ isBlind, countsAsBlind, lock }: OpenNote): Complaint | undefined {
  const message =
    "You were shown suggestions or other people's answers for this note, so your work on it does not count as blind.";
  return isBlind && !countsAsBlind && !lock ? { message } : undefined;
}

export function noticeOf(note: OpenNote): Complaint | undefined {
  return unreadRules(note) ?? entityPassNotice(note) ?? tooLate(note) ?? notBlind(note);
}
