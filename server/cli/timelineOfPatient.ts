// What `timeline` does for one patient, in its own process or in a worker.
import { GOLD } from '../core/annotation/annotations';
import { courseRows } from '../core/history/courseTable';
import { historyOf, namedFacts, type ReadNote } from '../core/history/history';
import type { Terms } from '../core/history/terms';
import type { Fact } from '../core/timeline/facts';
import type { ViewedNote } from '../core/timeline/statements';
import { csvRows, triplesOf } from '../core/timeline/tables';
import type { PassedOver } from '../project/files/passedOver';
import type { TaskFile } from '../project/files/tasks';
import { readTerms } from '../project/files/termsFile';
import { readPatient } from '../project/patient/readPatient';
import type { Patient, Project } from '../project/project';
import type { Job, Step } from '../project/workers';
import { LocalModel, type Placement } from './localModel';
import { unreadDates } from './options';

export interface TimelineSetup {
  readonly annotator?: string;
  readonly termsPath?: string;
  readonly format: 'csv' | 'chemotimelines' | 'courses';
  /** With one, suggestions are added. */
  readonly placement?: Placement;
}

interface Rows {
  readonly printed: string;
  /** How many rows the format has no room for, and how many of its own are contradicted. */
  readonly leftOut: number;
  readonly inConflict: number;
}

export interface PatientRows extends Rows {
  readonly warnings: string[];
  readonly failures: PassedOver[];
  readonly passedOver: PassedOver[];
  /** Each with whose work was read instead. */
  readonly withoutGold: PassedOver[];
  readonly matchedTerms: string[];
}

function rowsOf(patient: string, notes: readonly ReadNote[], { format, termsPath }: TimelineSetup): Rows {
  const whole = (printed: string): Rows => ({ printed, leftOut: 0, inConflict: 0 });
  if (format === 'courses') return whole(courseRows(patient, historyOf(notes).courses));
  const facts = namedFacts(notes, termsPath !== undefined);
  const namesOf = (fact: Fact): string[] => facts.get(fact) ?? [];
  if (format === 'csv')
    return whole(csvRows(patient, [...facts.keys()], termsPath === undefined ? undefined : namesOf));
  const { triples, ...counts } = triplesOf([...facts.keys()], namesOf);
  return { ...counts, printed: `\n  ${JSON.stringify(patient)}: ${JSON.stringify(triples)}` };
}

/** Its key is a patient's label. */
export function timelineReader(
  project: Project,
  setup: TimelineSetup,
  terms?: Terms,
  suggester?: LocalModel,
): Step<PatientRows> {
  const { annotator } = setup;
  const patients = new Map(project.patients.map((patient) => [patient.label, patient]));
  return async (label) => {
    const [warnings, withoutGold, matched] = [[] as string[], [] as PassedOver[], new Set<string>()];
    const onRead = ({ note, context, view }: ViewedNote, file: TaskFile | undefined): void => {
      for (const { words } of terms?.find(context.text) ?? []) matched.add(words);
      warnings.push(...unreadDates(note, context.dating, view.readings));
      if (file && !annotator && file.annotator !== GOLD) withoutGold.push({ name: note, reason: file.annotator });
    };
    const request = { annotators: annotator ? [annotator] : [], suggester, terms, onRead };
    const { notes, failures, passedOver } = await readPatient(project, patients.get(label) as Patient, request);
    return { ...rowsOf(label, notes, setup), warnings, failures, passedOver, withoutGold, matchedTerms: [...matched] };
  };
}

export const timelines: Job<TimelineSetup, PatientRows> = {
  name: 'timeline',
  async start(project, setup) {
    const { termsPath, placement } = setup;
    const terms = termsPath === undefined ? undefined : readTerms(termsPath);
    return timelineReader(project, setup, terms, placement && (await LocalModel.open(placement)));
  },
};
