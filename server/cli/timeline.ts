import { Command, Option } from 'commander';
import { resolve } from 'node:path';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import { COURSES_HEADER } from '../core/history/courseTable';
import { CSV_HEADER } from '../core/timeline/tables';
import type { DeviceChoice } from '../model/runtime/device';
import { requireRules } from '../project/files/note';
import { groupByReason, type PassedOver } from '../project/files/passedOver';
import { readTerms, TERMS_FILE, termsPathOf } from '../project/files/termsFile';
import { fileFor } from '../project/files/whichFile';
import { Project } from '../project/project';
import { Workers } from '../project/workers';
import { printable } from './columns';
import { LocalModel, placeModel } from './localModel';
import { deviceOption, encodingOption, print, say, sayFailure, sayPassedOver } from './options';
import { barIfSlow } from './progress';
import { timelineReader, timelines, type TimelineSetup } from './timelineOfPatient';

const MOST_TERMS_NAMED = 50;

interface Options {
  annotator?: string;
  suggestions?: boolean;
  terms?: string;
  format: TimelineSetup['format'];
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

  const labels = project.patients.map(({ label }) => label);
  const placement = suggestions ? await placeModel(folder, options, labels.length) : undefined;
  const setup = { annotator, termsPath, format, placement };
  using workers = new Workers(timelines, project, setup, { count: placement?.workers });
  const suggester = placement && (await LocalModel.open(placement));
  const [passedOver, withoutGold]: PassedOver[][] = [[], []];
  const [unmatched, bar] = [new Set(terms?.all.map(({ words }) => words)), barIfSlow()];
  let [done, leftOut, inConflict] = [0, 0, 0];
  await print({ csv: CSV_HEADER, courses: COURSES_HEADER, chemotimelines: '{' }[format]);
  for await (const rows of workers.map(labels, timelineReader(project, setup, terms, suggester))) {
    rows.warnings.forEach(say);
    rows.failures.forEach(sayFailure);
    passedOver.push(...rows.passedOver);
    withoutGold.push(...rows.withoutGold);
    for (const words of rows.matchedTerms) unmatched.delete(words);
    [leftOut, inConflict] = [leftOut + rows.leftOut, inConflict + rows.inConflict];
    await print((format === 'chemotimelines' && done > 0 ? ',' : '') + rows.printed);
    bar(++done / labels.length);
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
