import { Command, Option } from 'commander';
import { GOLD } from '../core/annotation/annotations';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import type { Fact } from '../core/timeline/facts';
import type { ViewedNote } from '../core/timeline/statements';
import { CSV_HEADER, csvRows, triplesOf } from '../core/timeline/tables';
import type { DeviceChoice } from '../model/runtime/device';
import { requireRules } from '../project/files/note';
import { groupByReason, type PassedOver } from '../project/files/passedOver';
import type { TaskFile } from '../project/files/tasks';
import { fileFor } from '../project/files/whichFile';
import { patientRows } from '../project/patient/patientTimeline';
import { Project } from '../project/project';
import { LIMITS, readBytes, unreadable } from '../storage/files';
import { LocalModel } from './localModel';
import { deviceOption, encodingOption, print, say, sayFailure, sayPassedOver, sayUnreadDates } from './options';

interface Options {
  annotator?: string;
  suggestions?: boolean;
  terms?: string;
  format: 'csv' | 'chemotimelines';
  model?: string;
  device: DeviceChoice;
  encoding: string;
}

/** A term names an event by its words, or by the end of its phrase in any note. */
function termsFilter(path: string): (fact: Fact) => boolean {
  const text = new TextDecoder().decode(readBytes(path, LIMITS.noteBytes));
  if (/[\0\uFFFD]/.test(text)) throw unreadable(path, 'it is not UTF-8');
  const terms = new Set(
    text
      .normalize()
      .toLowerCase()
      .split(/[\r\n]+/)
      .map((line) => line.trim().replace(/\s+/g, ' ')),
  );
  terms.delete('');
  if (terms.size === 0) throw unreadable(path, 'it has no terms');
  return ({ sources }) =>
    sources.some(({ phrase }) => phrase.split(' ').some((_, i, words) => terms.has(words.slice(i).join(' '))));
}

async function run(folder: string, options: Options): Promise<void> {
  const { annotator, suggestions, format, encoding } = options;
  const isWanted = options.terms ? termsFilter(options.terms) : () => true;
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
  const onRead = ({ note, context, view }: ViewedNote, file: TaskFile | undefined): void => {
    sayUnreadDates(note, context.dating, view.readings);
    if (file && !annotator && file.annotator !== GOLD) withoutGold.push({ name: note, reason: file.annotator });
  };
  const request = { annotators: annotator ? [annotator] : [], suggester, onRead };
  let [leftOut, inConflict] = [0, 0];
  await print(format === 'csv' ? CSV_HEADER : '{');
  for (const [i, each] of project.patients.entries()) {
    const [patient, found] = [each.label, await patientRows(project, each, request)];
    const rows = found.rows.filter(isWanted);
    found.failures.forEach(sayFailure);
    passedOver.push(...found.passedOver);
    if (format === 'csv') await print(csvRows(patient, rows));
    else {
      const { triples, ...counts } = triplesOf(rows);
      leftOut += counts.leftOut;
      inConflict += counts.inConflict;
      await print(`${i > 0 ? ',' : ''}\n  ${JSON.stringify(patient)}: ${JSON.stringify(triples)}`);
    }
  }
  if (format !== 'csv') await print('\n}\n');
  await suggester?.close();
  sayPassedOver(passedOver);
  for (const { reason: name, count } of groupByReason(withoutGold))
    say(`${name}'s work was read for ${plural(count, 'note')} without gold.`);
  if (leftOut > 0)
    say(
      `Left out ${plural(leftOut, 'row')}: planned, negated, hypothetical, someone else's, undecided, or dated by no day or week. CSV has them.`,
    );
  if (inConflict > 0)
    say(`Printed ${plural(inConflict, 'row')} that other annotations contradict. CSV names each conflict.`);
}

export const timelineCommand: Command = new Command('timeline')
  .description("Print each patient's dated events across their notes.")
  .argument('<folder>', 'a folder of notes, or one note')
  .option('--annotator <name>', "whose work (default: gold's, else that of a note's only annotator)")
  .option('--suggestions', 'add the entities and links that the model suggests')
  .option('--terms <file>', 'keep only these events, one to a line')
  .addOption(new Option('--format <format>', 'what to print').choices(['csv', 'chemotimelines']).default('csv'))
  .option('--model <dir>', 'the model for --suggestions')
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
