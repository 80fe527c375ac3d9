// A note's timeline, on screen and as a table.
import { Refusal } from '../../core/base/refusal';
import type { NoteName } from '../../core/timeline/statements';
import { factsShown, timelineOf } from '../../core/timeline/zones';
import { requireRules, type Note } from '../../project/files/note';
import { saveTimeline } from '../../project/patient/saveTimeline';
import type { Workspace } from './workspace';

const nameOf = ({ label, notePath }: Note): NoteName => ({ note: label, path: notePath });

export function serveTimelines(workspace: Workspace): void {
  const { client } = workspace;
  client.handle('chronolens/timeline', ({ uri }) => {
    const note = workspace.find(uri)?.note;
    return note ? timelineOf(note.view, note.context, note.task && nameOf(note.task)) : null;
  });
  client.handle('chronolens/exportTimeline', async ({ uri, out }) => {
    const note = workspace.find(uri)?.note;
    const { task } = note ?? {};
    if (!note || !task) throw new Refusal('Open the note, and then export its timeline.');
    requireRules(task);
    const { label, notes } = (await workspace.projectAround(task)).patientOf(task);
    const listed = notes.find(({ notePath }) => notePath === task.notePath) ?? task;
    const facts = factsShown(note.view, note.context, nameOf(listed));
    return { rows: facts.length, warnings: saveTimeline(out, label, facts) };
  });
}
