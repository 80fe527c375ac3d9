import { Command, Option } from 'commander';
import { resolve } from 'node:path';
import { GOLD } from '../core/annotation/annotations';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import { courseRows, COURSES_HEADER } from '../core/history/courseTable';
import { historyOf, namedFacts } from '../core/history/history';
import type { Fact } from '../core/timeline/facts';
import type { ViewedNote } from '../core/timeline/statements';
import { CSV_HEADER, csvRows, triplesOf } from '../core/timeline/tables';
import type { DeviceChoice } from '../model/runtime/device';
import { requireRules } from '../project/files/note';
import { groupByReason, type PassedOver } from '../project/files/passedOver';
import type { TaskFile } from '../project/files/tasks';
import { readTerms, TERMS_FILE, termsPathOf } from '../project/files/termsFile';
import { fileFor } from '../project/files/whichFile';
import { readPatient } from '../project/patient/readPatient';
import { Project } from '../project/project';
import { printable } from './columns';
import { LocalModel } from './localModel';
import { deviceOption, encodingOption, print, say, sayFailure, sayPassedOver, sayUnreadDates } from './options';

const MOST_TERMS_NAMED = 50;

interface Options {
  annotator?: string;
  suggestions?: boolean;
  terms?: string;
  format: 'csv' | 'chemotimelines' | 'courses';
  model?: string;
  device: DeviceChoice;
  encoding: string;
}

async function run(folder: string, options: Options): Promise<void> {
  const { annotator, suggestions, format, encoding } = options;
  const termsPath = options.terms ?? termsPathOf(resolve(folder));
  const terms = termsPath === undefined ? undefined : readTerms(termsPath);
  if (!terms && format === 'courses')
    throw new Refusal(`Courses need terms. Put a ${TERMS_FILE} in the project's folder, or give --terms.`);
  if (terms && !options.terms) say(`Only what ${termsPath} names is printed.`);
  const project = Project.open([folder], { encoding });
  sayPassedOver(project.passedOver);
  if (project.notes.length === 0) throw new Refusal(`${folder} has no notes.`);
  const purpose = annotator ? ({ for: 'result', annotator } as const) : ({ for: 'labels' } as const);
  if (!suggestions && !project.notes.some((note) => fileFor(note, purpose)))
    throw new Refusal(
      `${annotator ? `${annotator} has no` : 'Nobody has'} annotations there. With --suggestions, the model makes them.`,
    );
  project.notes.forEach(requireRules);
  for (const reason of project.problems) sayFailure({ reason });

  const suggester = suggestions ? await LocalModel.open(folder, options) : undefined;
  const [passedOver, withoutGold]: PassedOver[][] = [[], []];
  const unmatched = new Set(terms?.all.map(({ words }) => words));
  const onRead = ({ note, context, view }: ViewedNote, file: TaskFile | undefined): void => {
    for (const { words } of terms?.find(context.text) ?? []) unmatched.delete(words);
    sayUnreadDates(note, context.dating, view.readings);
    if (file && !annotator && file.annotator !== GOLD) withoutGold.push({ name: note, reason: file.annotator });
  };
  const request = { annotators: annotator ? [annotator] : [], suggester, terms, onRead };
  let [leftOut, inConflict] = [0, 0];
  await print({ csv: CSV_HEADER, courses: COURSES_HEADER, chemotimelines: '{' }[format]);
  for (const [i, each] of project.patients.entries()) {
    const [patient, found] = [each.label, await readPatient(project, each, request)];
    found.failures.forEach(sayFailure);
    passedOver.push(...found.passedOver);
    if (format === 'courses') {
      await print(courseRows(patient, historyOf(found.notes).courses));
      continue;
    }
    const facts = namedFacts(found.notes, terms !== undefined);
    const namesOf = (fact: Fact): string[] => facts.get(fact) ?? [];
    if (format === 'csv') await print(csvRows(patient, [...facts.keys()], terms && namesOf));
    else {
      const { triples, ...counts } = triplesOf([...facts.keys()], namesOf);
      leftOut += counts.leftOut;
      inConflict += counts.inConflict;
      await print(`${i > 0 ? ',' : ''}\n  ${JSON.stringify(patient)}: ${JSON.stringify(triples)}`);
    }
  }
  if (format === 'chemotimelines') await print('\n}\n');
  await suggester?.close();
  sayPassedOver(passedOver);
  for (const { reason: name, count } of groupByReason(withoutGold))
    say(`${name}'s work was read for ${plural(count, 'note')} without gold.`);
  for (const { names, count } of groupByReason(
    [...unmatched].map((name) => ({ name, reason: '' })),
    MOST_TERMS_NAMED,
  ))
    say(
      `${plural(count, 'term')} matched nothing: ${printable(names.join(', '))}${count > names.length ? ', …' : '.'}`,
    );
  if (leftOut > 0)
    say(
      `Left out ${plural(leftOut, 'row')}: planned, negated, hypothetical, someone else's, undecided, or dated by no day or week. CSV has them.`,
    );
  if (inConflict > 0)
    say(`Printed ${plural(inConflict, 'row')} that other annotations contradict. CSV names each conflict.`);
}

export const timelineCommand: Command = new Command('timeline')
  .description("Print each patient's dated events, or their courses, across their notes.")
  .argument('<folder>', 'a folder of notes, or one note')
  .option('--annotator <name>', "whose work (default: gold's, else that of a note's only annotator)")
  .option('--suggestions', 'add the entities and links that the model suggests')
  .option('--terms <file>', `keep only the events that it names (default: the project's ${TERMS_FILE})`)
  .addOption(
    new Option('--format <format>', 'what to print').choices(['csv', 'courses', 'chemotimelines']).default('csv'),
  )
  .option('--model <dir>', 'the model for --suggestions')
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
