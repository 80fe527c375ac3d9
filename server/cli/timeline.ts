import { Command, Option } from 'commander';
import { naturally } from '../core/base/naturalOrder';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import { byPatient, fileToTell, readToTell, type Reading } from '../project/patient/patientTimeline';
import { listNotes } from '../project/files/listing';
import { ModelVersions } from '../project/models/modelVersions';
import { NoteFacts } from '../project/noteFacts';
import { passOver } from '../project/files/passedOver';
import type { NoteTask } from '../project/files/tasks';
import type { DeviceChoice } from '../model/runtime/device';
import { loadModel } from '../model/runtime/modelFolder';
import { Predictor } from '../model/runtime/predictor';
import { suggesterOf } from '../project/suggestions/modelSource';
import { LIMITS, readBytes, unreadable } from '../storage/files';
import { factsOf, type Fact } from '../core/timeline/facts';
import { merge } from '../core/timeline/merge';
import { CSV_HEADER, csvRows, triplesOf } from '../core/timeline/tables';
import {
  announceDevice,
  deviceOption,
  encodingOption,
  forEachNote,
  print,
  say,
  sayPassedOver,
  sayUnreadDates,
} from './options';

interface Options {
  annotator?: string;
  suggestions?: boolean;
  terms?: string;
  format: 'csv' | 'chemotimelines';
  model?: string;
  device: DeviceChoice;
  encoding: string;
}

/** A term names an event by its words, or by the end of its phrase. */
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
  return ({ phrase }) =>
    phrase
      .normalize()
      .split(' ')
      .some((_, i, words) => terms.has(words.slice(i).join(' ')));
}

export async function openPredictor(folder: string, options: Pick<Options, 'model' | 'device'>): Promise<Predictor> {
  const versions = ModelVersions.near(folder);
  const modelFolder = options.model ?? versions.folderOf(versions.active);
  return Predictor.open(await loadModel(modelFolder), await announceDevice(options.device, modelFolder));
}

async function run(folder: string, options: Options): Promise<void> {
  const { annotator, suggestions, format, encoding } = options;
  const isWanted = options.terms ? termsFilter(options.terms) : (): boolean => true;
  const { tasks, passedOver } = listNotes([folder]);
  const files = new Map(tasks.map((task) => [task, annotator ? fileToTell(task, annotator) : fileToTell(task)]));
  const isRead = (task: NoteTask): boolean => Boolean(suggestions ?? files.get(task));
  const none = `${annotator ? `${annotator} has no` : 'Nobody has'} annotations there`;
  sayPassedOver([
    ...passedOver,
    ...passOver(
      tasks.filter((task) => !isRead(task)),
      `${none}.`,
    ),
  ]);
  if (tasks.length === 0) throw new Refusal(`${folder} has no notes.`);
  if (!tasks.some(isRead)) throw new Refusal(`${none}. With --suggestions, the model makes them.`);

  const facts = new NoteFacts([folder]);
  const patients = [...byPatient(tasks, facts)].sort(([a], [b]) => naturally(a, b));
  const predictor = suggestions ? await openPredictor(folder, options) : undefined;
  const reading: Reading = { facts, encoding, suggester: predictor && suggesterOf({ predictor }) };
  let leftOut = 0;
  await print(format === 'csv' ? CSV_HEADER : '{');
  for (const [i, [patient, notes]] of patients.entries()) {
    const told: Fact[][] = [];
    await forEachNote(notes.filter(isRead), async (task) => {
      const note = await readToTell(task, files.get(task), reading);
      sayUnreadDates(task.name, note.context.dating, note.view.readings);
      told.push(factsOf(note).filter(isWanted));
    });
    const rows = merge(told.flat());
    if (format === 'csv') await print(csvRows(patient, rows));
    else {
      const { triples, leftOut: count } = triplesOf(rows);
      leftOut += count;
      await print(`${i > 0 ? ',' : ''}\n  ${JSON.stringify(patient)}: ${JSON.stringify(triples)}`);
    }
  }
  if (format !== 'csv') await print('\n}\n');
  await predictor?.close();
  if (leftOut > 0)
    say(
      `Left out ${plural(leftOut, 'row')}: negated, hypothetical, undecided, or dated by no day or week. CSV has them.`,
    );
}

export const timelineCommand: Command = new Command('timeline')
  .description("Print each patient's dated events across their notes.")
  .argument('<folder>', 'a folder of notes, or one note')
  .option('--annotator <name>', "whose work (default: gold's, else anyone's)")
  .option('--suggestions', 'add the entities and links that the model suggests')
  .option('--terms <file>', 'keep only these events, one to a line')
  .addOption(new Option('--format <format>', 'what to print').choices(['csv', 'chemotimelines']).default('csv'))
  .option('--model <dir>', 'the model for --suggestions')
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
