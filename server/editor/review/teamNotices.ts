// Telling a person that a note has no room for them, or that someone's work on it has not been compared.
import { GOLD } from '../../core/annotation/annotations';
import { listed } from '../../core/base/listed';
import type { Complaint } from '../../core/base/refusal';
import { completedFiles } from '../../project/work/standing';
import { describeUncompared, filesToCome } from '../../project/work/uncompared';
import type { OpenNote } from '../session/openNote';

export function namesToCome({ team }: OpenNote): string[] {
  return filesToCome(team?.uncompared ?? []).map(({ annotator }) => annotator);
}

/** Two have completed it and nobody has taken it, or its gold is on show and came from no adjudication. */
export function mayAdjudicate({ team, context, annotator, isBlindByChoice }: OpenNote): boolean {
  const standing = team?.standing;
  if (!standing || context.contest || standing.adjudication || isBlindByChoice) return false;
  return standing.stage === 'gold'
    ? annotator === GOLD
    : standing.stage === 'ready' && completedFiles(standing).length > 1;
}

/** It names colleagues and none of their answers, so it holds in blind mode too. */
export function whyNoRoom({ team, context, lock, state }: OpenNote): string | undefined {
  if (!team || team.others.hasRoom || context.contest || lock) return undefined;
  const { stage, needed, files, adjudication } = team.others;
  if (stage === 'gold') return 'This note has its gold already. Work here does not change that by itself.';
  if (adjudication)
    return `${adjudication.annotator} is adjudicating this note, and would have to compare your work afresh.`;
  if (stage === 'held') return state === 'new' ? 'This note is held back, and takes no new annotator yet.' : undefined;
  const names = listed(files.map(({ annotator }) => annotator));
  return `This note needs ${needed === 1 ? 'one annotator' : 'two annotators'}, and has ${names} without you.`;
}

/** In an adjudication, the header names those who are new to it. */
function lateWork(note: OpenNote): string | undefined {
  const { team, context, state, isBlindByChoice } = note;
  if (!team || isBlindByChoice) return undefined;
  const isAtWork = context.contest && state !== 'completed';
  const late = team.uncompared.filter(({ why }) => !isAtWork || why !== 'new');
  return late.length > 0 ? describeUncompared(late) : undefined;
}

function cureOf(note: OpenNote, isLate: boolean): Complaint['cure'] {
  const { team, me, state, context, isBlindByChoice } = note;
  if (!team || isBlindByChoice) return undefined;
  const { stage, adjudication } = team.standing;
  if (stage !== 'gold') return undefined;
  const isMine = (adjudication?.annotator ?? me) === me && (!context.contest || state === 'completed');
  if (isLate && isMine && namesToCome(note).length > 0) return 'adjudicate';
  return note.showsOthers ? undefined : 'showGold';
}

export function teamNotice(note: OpenNote): Complaint | undefined {
  const [noRoom, late] = [whyNoRoom(note), lateWork(note)];
  if (!noRoom && !late) return undefined;
  return { message: [noRoom, late].filter(Boolean).join(' '), cure: cureOf(note, late !== undefined) };
}
