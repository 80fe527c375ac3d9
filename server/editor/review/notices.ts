// What the annotator should know of the note's place in its project. None of it stops the work.
import type { Complaint } from '../../core/base/refusal';
import { hiddenUntilReadable } from '../../project/visibility';
import type { OpenNote } from '../session/openNote';
import { entityPassNotice } from './entityPass';
import { teamNotice } from './teamNotices';

function openingNotice({ loaded }: OpenNote): Complaint | undefined {
  return loaded.store?.saved ? undefined : loaded.notice;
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

export function projectNotice(note: OpenNote): Complaint | undefined {
  return unreadRules(note) ?? openingNotice(note) ?? teamNotice(note) ?? notBlind(note);
}

export function noticeOf(note: OpenNote): Complaint | undefined {
  return entityPassNotice(note) ?? projectNotice(note);
}
