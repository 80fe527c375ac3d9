// The timelines of a note and of its patient, on screen and as a table.
import { GOLD } from '../../core/annotation/annotations';
import { Refusal } from '../../core/base/refusal';
import { axisOf } from '../../core/timeline/axis';
import type { Fact } from '../../core/timeline/facts';
import type { NoteName } from '../../core/timeline/statements';
import { factsShown, timelineOf } from '../../core/timeline/zones';
import { requireRules, type Note } from '../../project/files/note';
import { describePassedOver } from '../../project/files/passedOver';
import { patientRows } from '../../project/patient/patientTimeline';
import { saveTimeline } from '../../project/patient/saveTimeline';
import { Project } from '../../project/project';
import type { PatientTimeline } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import type { Workspace } from './workspace';

type Found = Omit<PatientTimeline, 'axis'> & { readonly facts: readonly Fact[] };

const nameOf = ({ label, notePath }: Note): NoteName => ({ note: label, path: notePath });

/** The workspace knows the note's patient and namesakes, unless the note lies outside it. */
async function projectOf(workspace: Workspace, task: Note): Promise<Project> {
  const project = await workspace.project();
  requireRules(task);
  return project.patientOf(task).notes.length > 0 ? project : Project.open([task.folder], workspace.settings);
}

/** Of the work on show, else of gold, as far as they may be seen from this note. */
async function patientFacts(workspace: Workspace, note: OpenNote, task: Note): Promise<Found> {
  const project = await projectOf(workspace, task);
  const patient = project.patientOf(task);
  const { rows, read, passedOver, failures } = await patientRows(project, patient, {
    annotators: [note.annotator, GOLD],
    seenBy: { viewer: note.viewer, as: note.showsOthers ? 'work' : 'examples' },
  });
  return { patient: patient.label, notes: read, unread: describePassedOver([...passedOver, ...failures]), facts: rows };
}

/** The open note's view has only what its annotator may see. */
async function noteFacts(workspace: Workspace, note: OpenNote, task: Note): Promise<Found> {
  const { label, notes } = (await projectOf(workspace, task)).patientOf(task);
  const listed = notes.find(({ notePath }) => notePath === task.notePath) ?? task;
  return { patient: label, notes: 1, unread: [], facts: factsShown(note.view, note.context, nameOf(listed)) };
}

export function serveTimelines(workspace: Workspace): void {
  const { client } = workspace;
  client.handle('chronolens/timeline', ({ uri }) => {
    const note = workspace.find(uri)?.note;
    return note ? timelineOf(note.view, note.context, note.task && nameOf(note.task)) : null;
  });
  client.handle('chronolens/patientTimeline', async ({ uri }) => {
    const note = workspace.find(uri)?.note;
    if (!note?.task) return null;
    const { facts, ...found } = await patientFacts(workspace, note, note.task);
    return { ...found, axis: axisOf(facts, note.view.readings.documentDate) };
  });
  client.handle('chronolens/exportTimeline', async ({ uri, ofPatient, out }) => {
    const note = workspace.find(uri)?.note;
    if (!note?.task) throw new Refusal('Open the note, and then export its timeline.');
    const { patient, facts, unread } = await (ofPatient ? patientFacts : noteFacts)(workspace, note, note.task);
    return { rows: facts.length, warnings: [...unread, ...saveTimeline(out, patient, facts)] };
  });
}
