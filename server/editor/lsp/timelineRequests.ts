// The timelines of a note and of its patient.
import { GOLD } from '../../core/annotation/annotations';
import { axisOf } from '../../core/timeline/axis';
import { timelineOf } from '../../core/timeline/zones';
import { requireRules, type Note } from '../../project/files/note';
import { describePassedOver } from '../../project/files/passedOver';
import { patientRows } from '../../project/patient/patientTimeline';
import { Project } from '../../project/project';
import type { PatientTimeline } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import type { Workspace } from './workspace';

/** Of the work on show, else of gold, as far as they may be seen from this note. */
async function patientTimeline(workspace: Workspace, note: OpenNote, task: Note): Promise<PatientTimeline> {
  const ofWorkspace = await workspace.project();
  const isListed = ofWorkspace.patientOf(task).notes.length > 0;
  const project = isListed ? ofWorkspace : Project.open([task.folder], workspace.settings);
  requireRules(task);
  const patient = project.patientOf(task);
  const { rows, read, passedOver, failures } = await patientRows(project, patient, {
    annotators: [note.annotator, GOLD],
    seenBy: { viewer: note.viewer, as: note.showsOthers ? 'work' : 'examples' },
  });
  const unread = describePassedOver([...passedOver, ...failures]);
  return { patient: patient.label, notes: read, unread, axis: axisOf(rows, note.view.readings.documentDate) };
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
