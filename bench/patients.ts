// Scores the timelines and courses of the synthetic test patients, from raw text: npm run bench:patients -- [<model folder>] [--tuning]
import { parseArgs } from 'node:util';
import { namedFacts } from '../server/core/history/history';
import type { Fact } from '../server/core/timeline/facts';
import { hasHappened } from '../server/core/timeline/standing';
import type { LabelledNote } from '../server/model/network/targets';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { markdownTable } from '../server/model/training/card';
import { PatientSet } from './patientSet';

const SET = new PatientSet('test');
const NOTES = SET.table('notes');
const DRUGS = new Set(SET.table('terms').flatMap(({ term, kind }) => (kind === 'drug' ? [term] : [])));
const TRIPLES = new Set(SET.table('triples').map((row) => [row.patient, row.term, row.relation, row.date].join()));
const BIRTH = /^(birth|born|dob)$/;

type PatientFact = Fact & { readonly patient: string };

async function factsOf(notes: readonly LabelledNote[], predictor?: Predictor): Promise<PatientFact[]> {
  const patients = [...(await SET.read(notes, predictor, false))];
  return patients.flatMap(([patient, read]) =>
    [...namedFacts(read, false).keys()].map((fact) => ({ ...fact, patient })),
  );
}

async function coursesOf(set: PatientSet, notes: readonly LabelledNote[], predictor?: Predictor): Promise<string[]> {
  const { found, happened, bounds } = await set.scores(notes, predictor);
  return [found, happened, bounds].map((share) => share.toFixed(3));
}

/** By the conventions of models/patients/README.md. */
function triplesOf(facts: readonly PatientFact[]): Set<string> {
  const given = facts.filter((fact) => hasHappened(fact) && DRUGS.has(fact.event) && fact.relation !== 'lasts');
  const triple = ({ patient, event, value }: PatientFact, relation: string): string =>
    [patient, event, relation, value.split('T')[0]].join();
  const all = new Set(given.map((fact) => triple(fact, fact.relation)));
  for (const fact of given) if (fact.relation !== 'contains-1') all.delete(triple(fact, 'contains-1'));
  return all;
}

function scores(found: ReadonlySet<string>, truth: ReadonlySet<string>): string[] {
  const right = [...found].filter((each) => truth.has(each)).length;
  return [right / found.size || 0, right / truth.size, (2 * right) / (found.size + truth.size)].map((n) =>
    n.toFixed(3),
  );
}

function relativesEvents({ name, annotations }: Pick<LabelledNote, 'name' | 'annotations'>): string[] {
  const events = annotations.entities.filter(({ properties }) => properties.Experiencer === 'FAMILY');
  return events.map(({ span }) => name + JSON.stringify(span));
}

async function row(title: string, notes: readonly LabelledNote[], predictor?: Predictor): Promise<(string | number)[]> {
  const facts = await factsOf(notes, predictor);
  const relatives: string[] = [];
  for (const note of notes) {
    const annotations = (await predictor?.annotate(note.name, note.text))?.annotations() ?? note.annotations;
    relatives.push(...relativesEvents({ ...note, annotations }));
  }
  const atBirth = facts.filter(
    ({ patient, event, value }) =>
      !BIRTH.test(event) && NOTES.some((note) => note.patient === patient && note.birth === value),
  );
  const ofRelatives = scores(new Set(relatives), new Set(notes.flatMap(relativesEvents)))[2];
  return [
    title,
    ...scores(triplesOf(facts), TRIPLES),
    ofRelatives,
    atBirth.length,
    ...(await coursesOf(SET, notes, predictor)),
  ];
}

/** Each line end becomes two spaces, as in many exports. */
function flattened(note: LabelledNote): LabelledNote {
  const moved = (offset: number): number => offset + note.text.slice(0, offset).split('\n').length - 1;
  const entities = note.annotations.entities.map((entity) => ({
    ...entity,
    span: entity.span.map(({ start, end }) => ({ start: moved(start), end: moved(end) })),
  }));
  return { ...note, text: note.text.replaceAll('\n', '  '), annotations: { ...note.annotations, entities } };
}

const { values, positionals } = parseArgs({ options: { tuning: { type: 'boolean' } }, allowPositionals: true });
const predictor = await Predictor.open(await loadModel(positionals[0] ?? STARTER_MODEL), 'cpu', {
  cachedWords: Infinity,
});
const COURSES = ['Courses found', 'Rows true', 'Bounds held'];
if (!values.tuning) {
  const { notes } = SET;
  const rows = [
    await row('As written', notes, predictor),
    await row('Line ends flattened', notes.map(flattened), predictor),
    await row('Their own labels', notes),
  ];
  const header = ['Notes', 'Triples P', 'R', 'F1', "Relatives' events F1", 'Dated at birth', ...COURSES];
  console.log(`${markdownTable(header, rows)}\n`);
}
const others = [];
for (const name of values.tuning ? (['dev', 'tuning'] as const) : (['held-out'] as const)) {
  const set = new PatientSet(name);
  others.push([name, ...(await coursesOf(set, set.notes, predictor))]);
}
console.log(markdownTable(['Patients', ...COURSES], others));
