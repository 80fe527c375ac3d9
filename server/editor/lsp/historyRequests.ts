// The patient's page. One is open at a time.
import { Refusal, unlessRefused } from '../../core/base/refusal';
import { courseRows, COURSES_HEADER } from '../../core/history/courseTable';
import { historyOf, namedFacts } from '../../core/history/history';
import { requireRules, type Note } from '../../project/files/note';
import { describePassedOver } from '../../project/files/passedOver';
import { termsOf } from '../../project/files/termsFile';
import { patientProgress } from '../../project/patient/patientProgress';
import { saveTable, saveTimeline } from '../../project/patient/saveTimeline';
import { Project } from '../../project/project';
import { RowDecisions } from './decideRows';
import { pathOfUri } from './noteSession';
import { ownWork, PatientPage } from './patientPage';
import type { Workspace } from './workspace';

export function serveHistories(workspace: Workspace): void {
  const { client } = workspace;
  let open: { page: PatientPage; decisions: RowDecisions } | undefined;
  const required = (): NonNullable<typeof open> => {
    if (!open) throw new Refusal("No patient's page is open.");
    return open;
  };
  const close = (): void => {
    open?.page.close();
    open?.decisions.close();
    open = undefined;
  };
  workspace.onChange = () => open?.page.follow();

  const noteAt = async (uri: string | undefined): Promise<Note> => {
    const path = uri && pathOfUri(uri);
    const note = path
      ? Project.ofNote(path, workspace.settings).notes[0]
      : (await workspace.project()).patients.at(0)?.notes[0];
    if (!note) throw new Refusal('There are no notes here yet. Run "Set Up Project" to import them.');
    requireRules(note);
    return note;
  };
  client.handle('chronolens/openHistory', async ({ uri }) => {
    const task = await noteAt(uri);
    close();
    const page = new PatientPage(workspace, task);
    open = { page, decisions: new RowDecisions(workspace, page) };
    void page.refresh();
    return { path: task.notePath };
  });
  client.handle('chronolens/closeHistory', () => {
    close();
    return null;
  });
  client.handle('chronolens/openExcerpt', ({ uri, view, top }) => {
    const session = required().page.sessionOf(uri);
    session.note.lookAt(top);
    return session.showArcs(view);
  });
  client.handle('chronolens/decideRow', async (decision) => {
    const { page, decisions } = required();
    const notes = decision.verdict === 'undo' ? decisions.undo() : await decisions.decide(decision);
    // While notes are still being scored, the answer must not wait for them.
    const refreshed = page.refresh();
    if (page.last) await refreshed;
    return { notes };
  });
  client.handle('chronolens/nextPatient', async () => {
    const project = await workspace.project();
    const { label } = project.patientOf(required().page.task);
    const { patients } = project;
    return patients.at(patients.findIndex((patient) => patient.label === label) + 1)?.notes[0].notePath ?? null;
  });
  client.handle('chronolens/exportHistory', ({ out }) => {
    const { last } = required().page;
    if (!last) throw new Refusal("The patient's notes are still being read.");
    const { patient, notes, terms, passedOver, failures } = last;
    const unread = describePassedOver([...passedOver, ...failures]);
    if (!terms) {
      const facts = [...namedFacts(notes, false).keys()];
      return { rows: facts.length, warnings: [...unread, ...saveTimeline(out, patient.label, facts)] };
    }
    const { courses } = historyOf(notes);
    const sources = courses.flatMap(({ claims }) => claims);
    return {
      rows: courses.length,
      warnings: [...unread, ...saveTable(out, COURSES_HEADER, courseRows(patient.label, courses), sources)],
    };
  });
  client.handle('chronolens/patientProgress', async ({ path }) => {
    const project = await workspace.project([]);
    const task = project.notes.find(({ notePath }) => notePath === path);
    const terms = task && unlessRefused(() => termsOf(task.folder));
    return terms ? patientProgress(project, project.patientOf(task), { ...ownWork(workspace), terms }) : null;
  });
}
