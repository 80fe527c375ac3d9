// What it costs to review the synthetic patients by course, and note by note: npm run bench:histories -- [<model folder>] [--dev]
import { parseArgs } from 'node:util';
import type { ReadNote } from '../server/core/history/history';
import type { Terms } from '../server/core/history/terms';
import { countWords } from '../server/core/text/words';
import type { LabelledNote } from '../server/model/network/targets';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import type { Note } from '../server/project/files/note';
import { termsOf } from '../server/project/files/termsFile';
import { earlierWorkOn, inWrittenOrder } from '../server/project/patient/earlierNotes';
import { Project } from '../server/project/project';
import { annotate, totalOf } from './annotator/annotator';
import { HistoryReviewer } from './annotator/historyReviewer';
import { boundsHeld, courseScores, matched, type Matched } from './courseScores';
import { PatientSet } from './patientSet';
import { ANNOTATOR, openWith, printJson } from './workspace';

const { values, positionals } = parseArgs({ options: { dev: { type: 'boolean' } }, allowPositionals: true });
const set = new PatientSet(values.dev ? 'dev' : 'test');
const predictor = await Predictor.open(await loadModel(positionals[0] ?? STARTER_MODEL), 'cpu', {
  cachedWords: Infinity,
});
const goldOf = ({ name }: Note): LabelledNote => set.notes.find((note) => note.name === name) as LabelledNote;

async function byNote(carries: boolean): Promise<number> {
  const project = set.project(false);
  let actions = 0;
  for (const note of project.patients.flatMap(({ notes }) => inWrittenOrder(project, notes))) {
    const earlier = carries ? await earlierWorkOn(Project.open(project.paths), note, ANNOTATOR) : undefined;
    const open = openWith({ predictor }, note.notePath, { earlier });
    actions += totalOf(await annotate(open, goldOf(note).annotations, { pointer: true }));
  }
  return actions;
}

async function byCourse(): Promise<{ words: number; actions: number; results: Matched[] }> {
  const [project, truths] = [set.project(false), await set.read(set.notes, undefined, true)];
  const terms = termsOf(project.paths[0]) as Terms;
  const total = { words: 0, actions: 0, results: [] as Matched[] };
  for (const patient of project.patients) {
    const notes = inWrittenOrder(project, patient.notes).map((note, i) => ({
      open: openWith({ predictor }, note.notePath, { terms }),
      annotations: goldOf(note).annotations,
      truth: truths.get(patient.label)?.[i] as ReadNote,
    }));
    const truth = set.table('courses').filter((row) => row.patient === patient.label);
    const reviewer = new HistoryReviewer(notes, truth, terms);
    total.results.push(matched(truth, (await reviewer.review()).courses));
    total.words += reviewer.cost.words;
    total.actions += reviewer.cost.actions;
  }
  return total;
}

const isRight = ({ pairs, missed, extra }: Matched): boolean =>
  missed.length + extra.length === 0 && pairs.flatMap(boundsHeld).every(Boolean);

const { results, ...reviewer } = await byCourse();
const everyNote = {
  words: set.notes.reduce((sum, { text }) => sum + countWords(text), 0),
  actions: await byNote(false),
  withCarrying: await byNote(true),
};
printJson({
  everyNote,
  byCourse: { ...reviewer, ...courseScores(results), patients: results.length, right: results.filter(isRight).length },
  shares: {
    words: reviewer.words / everyNote.words,
    actions: reviewer.actions / everyNote.actions,
    withCarrying: everyNote.withCarrying / everyNote.actions,
  },
});
