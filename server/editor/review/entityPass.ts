// Telling the annotator that the entity pass has changed under them.
import { entityKey, parseEntityKey } from '../../core/annotation/annotations';
import { plural } from '../../core/base/plural';
import type { Complaint } from '../../core/base/refusal';
import { changesToTake, type EntityChange } from '../../core/editing/revised';
import { nameOf } from '../../core/editing/wording';
import type { OpenNote } from '../session/openNote';
import { choose } from './prompter';
import type { ActionContext } from './actionContext';

export function entityPassNotice({ role, work, lock }: OpenNote): Complaint | undefined {
  const { length } = changesToTake(role?.revised, work);
  if (length === 0 || lock) return undefined;
  return {
    message: `The entity pass has changed since you began: ${plural(length, 'entity differs', 'entities differ')}.`,
    cure: 'entityPass',
  };
}

function describe({ from, to }: EntityChange, text: string): string {
  const old = from && `“${nameOf(parseEntityKey(from), text)}”`;
  if (!to) return `${old} is removed, with its links`;
  const words = `“${nameOf(to, text)}”`;
  if (from === entityKey(to)) return `${words} has other values`;
  return old ? `${old} becomes the ${to.type} ${words}` : `${words} is a new ${to.type}`;
}

export async function takeEntityPass({ note, cursor, prompter }: ActionContext): Promise<string | void> {
  const changes = changesToTake(note.role?.revised, note.work);
  if (changes.length === 0) return 'The entity pass has no changes for you.';
  const choice = await choose<boolean | EntityChange>(
    prompter,
    `The entity pass has ${plural(changes.length, 'change')}`,
    [
      { label: 'Take them', description: 'links stay on an entity that moves', value: true },
      { label: 'Keep my entities', value: false },
      ...changes.map((change) => ({ label: describe(change, note.context.text), value: change })),
    ],
  );
  if (typeof choice !== 'boolean') return cursor.focus(choice.from ?? (choice.to && entityKey(choice.to)));
  note.edit({ op: 'answerEntityPass', take: choice });
  return choice ? 'Taken. U undoes it.' : 'Your entities stay as they are.';
}
