// The timelines of a note and of its patient.
import { GOLD } from '../../core/annotation/annotations';
import { complaintOf } from '../../core/base/refusal';
import { fileToTell, readToTell } from '../../project/patient/patientTimeline';
import { listNotes } from '../../project/files/listing';
import { NoteFacts } from '../../project/noteFacts';
import type { NoteTask } from '../../project/files/tasks';
import type { PatientTimeline } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import { axisOf } from '../../core/timeline/axis';
import { factsOf, type Fact } from '../../core/timeline/facts';
import { merge } from '../../core/timeline/merge';
import { timelineOf } from '../../core/timeline/zones';
import type { Workspace } from './workspace';

/** Of my own work, else of gold. In blind mode, gold would give the answers away. */
async function patientTimeline(workspace: Workspace, note: OpenNote, task: NoteTask): Promise<PatientTimeline> {
  const { pass, encoding, blind } = workspace.settings;
  const folder = workspace.folderOf(task.notePath);
  const folders = [folder && task.notePath.startsWith(folder) ? folder : task.folder];
  const facts = new NoteFacts(folders);
  const patient = facts.patientOf(task);
  const notes = listNotes(folders, pass).tasks.filter((other) => facts.patientOf(other) === patient);
  const told: Fact[][] = [];
  const unread: string[] = [];
  for (const other of notes) {
    const file = fileToTell(other, note.annotator, ...(blind ? [] : [GOLD]));
    try {
      if (file) told.push(factsOf(await readToTell(other, file, { facts, encoding })));
      else unread.push(`${other.name} is not annotated.`);
    } catch (error) {
      unread.push(complaintOf(error).message);
    }
  }
  return { patient, notes: told.length, unread, axis: axisOf(merge(told.flat()), note.view.readings.documentDate) };
}

export function serveTimelines(workspace: Workspace): void {
  workspace.client.handle('chronolens/timeline', ({ uri }) => {
    const note = workspace.find(uri)?.note;
    if (!note) return null;
    const { context, view, task } = note;
    return timelineOf(view, context, task && { note: task.name, path: task.notePath });
  });
  workspace.client.handle('chronolens/patientTimeline', ({ uri }) => {
    const note = workspace.find(uri)?.note;
    return note?.task ? patientTimeline(workspace, note, note.task) : null;
  });
}
