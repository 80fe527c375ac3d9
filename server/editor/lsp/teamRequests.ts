// What a project's people tell each other.
import { setTimeout } from 'node:timers/promises';
import type { Note } from '../../project/files/note';
import { answersPath } from '../../project/files/tasks';
import { listRemarks, remarksOn } from '../../project/team/remarks';
import { stampOf } from '../../storage/files';
import type { Workspace } from './workspace';

/** Answers are looked for this often at most, and for no more than this share of the time. */
const PAUSE_MILLISECONDS = 2000;
const SHARE_OF_TIME = 0.02;

/** Once for each answer, whether or not its note is open. The message has no words of it, since editors keep messages. */
async function tellOfAnswers(workspace: Workspace, stamps: Map<string, string>): Promise<void> {
  const { annotator: me, marks, client } = workspace;
  const project = await workspace.project();
  const tell = (note: Note): void => {
    const [path, stamp] = [answersPath(note, me), stampOf(answersPath(note, me))];
    if (stamp === (stamps.get(path) ?? '')) return;
    stamps.set(path, stamp);
    for (const remark of remarksOn(project, note, [me])) {
      for (const { by, at } of remark.answers) {
        const mark = `told of the answer of ${by} at ${at}`;
        if (by === me || marks.has(mark)) continue;
        marks.add(mark);
        const message = `${by} has answered your question on ${note.label}.`;
        if (client.hasViews) client.notify('chronolens/answered', { message, remark });
        else client.tell('Info', message);
      }
    }
  };
  await project.each(project.notes, tell, { onFailure: ({ reason }) => client.tell('Warning', reason) });
}

async function watchAnswers(workspace: Workspace): Promise<never> {
  const stamps = new Map<string, string>();
  for (let took = 0; ;) {
    await setTimeout(Math.max(PAUSE_MILLISECONDS, took / SHARE_OF_TIME), undefined, { ref: false });
    const began = performance.now();
    // A folder that cannot be listed is reported when somebody asks for its notes.
    if (workspace.settings.annotator) await tellOfAnswers(workspace, stamps).catch(() => undefined);
    took = performance.now() - began;
  }
}

export function serveTeam(workspace: Workspace): void {
  const { client } = workspace;
  client.handle('chronolens/remarks', async () => listRemarks(await workspace.project(), workspace.viewer));
  client.handle('chronolens/guideline', ({ uri }) => workspace.require(uri).note.guideline ?? null);
  void watchAnswers(workspace);
}
