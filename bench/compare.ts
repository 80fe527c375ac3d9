// Trains and scores the papers' systems with given entities: npm run compare -- --help
import { Command } from 'commander';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { announceDevice, deviceOption, say } from '../server/cli/options';
import { trainingReporter } from '../server/cli/progress';
import { readSettingsFile } from '../server/cli/settingsFile';
import { countEntities, countLinks, type Counts, type NotePair } from '../server/core/scoring/scoring';
import type { Model } from '../server/model/network/model';
import type { GivenEntity, Prediction } from '../server/model/network/prediction';
import { Random } from '../server/model/network/random';
import type { LabelledNote } from '../server/model/network/targets';
import type { DeviceChoice } from '../server/model/runtime/device';
import { locateBase } from '../server/model/runtime/hub';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadBase, loadModel, saveModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { withoutAnswers } from '../server/model/training/assess';
import { trainingSettings, type TrainingSettings } from '../server/model/training/settings';
import { makeSilver } from '../server/model/training/silver';
import { train } from '../server/model/training/train';
import { learnableNotes, readUnlabelled } from '../server/project/learning/labelled';
import { Project } from '../server/project/project';
import { findingsTable, scoreTable, type Result } from './findings';
import { predictWithLstm } from './lstm';
import { SYSTEMS } from './systems';
import { readGold } from './workspace';

const options = new Command('compare')
  .description(
    'Train and score the systems of Lin et al. 2019 and 2020, and print the tables. Finished runs are not repeated.',
  )
  .requiredOption('--train <folder>', 'gold notes to learn from')
  .requiredOption('--dev <folder>', 'gold notes for stopping and thresholds')
  .requiredOption('--test <folder>', 'gold notes to score on')
  .requiredOption('--out <dir>', "where each run's model and scores are kept")
  .option('--cross <folder>', 'gold notes of another kind, to score CONTAINS on too')
  .option('--python <program>', 'a Python with torch, for the bi-LSTM')
  .option('--unlabelled <folder>', 'notes for the system with silver data')
  .option(
    '--systems <names>',
    `of ${Object.keys(SYSTEMS).join(', ')} (default: all but paper, and lstm only with --python)`,
  )
  .option('--seeds <seeds>', 'the table gives their mean', '1,2,3')
  .option('--from <dir|hub-id>', 'the encoder', 'sentence-transformers/all-MiniLM-L6-v2')
  .option('--only <text>', 'keep the notes whose names have this, such as "clinic"', '')
  .option('--config <file>', "settings over each system's own")
  .addOption(deviceOption())
  .parse()
  .opts<
    Record<'train' | 'dev' | 'test' | 'out' | 'seeds' | 'from' | 'only', string> &
      Partial<Record<'cross' | 'python' | 'systems' | 'unlabelled' | 'config', string>> & { device: DeviceChoice }
  >();

const SILVER_WORDS = 3000;

const names =
  options.systems?.split(',') ??
  Object.keys(SYSTEMS).filter((name) => name !== 'paper' && (options.python || !SYSTEMS[name].isLstm));
const unknown = names.find((name) => !(name in SYSTEMS));
if (unknown) throw new Error(`There is no system ${unknown}.`);
if (!options.unlabelled && names.some((name) => SYSTEMS[name].teacher))
  throw new Error('Silver data needs --unlabelled.');
if (!options.python && names.some((name) => SYSTEMS[name].isLstm)) throw new Error('The bi-LSTM needs --python.');
const [notes, dev, test, cross] = await Promise.all(
  [options.train, options.dev, options.test, options.cross].map(async (folder) =>
    folder ? (await readGold(folder)).filter(({ name }) => name.includes(options.only)) : [],
  ),
);
const device = await announceDevice(options.device);
const folderOf = (name: string, seed: number): string => join(options.out, `${name}-${seed}`);
const plainBase = async (): Promise<Model> => loadBase(await locateBase(options.from), options.from);

/** A multi-pass model cannot find entities, so the starter finds them for it. */
async function labelSilver(teacherName: string, seed: number, settings: TrainingSettings): Promise<LabelledNote[]> {
  const teacher = await Predictor.open(await modelOf(teacherName, seed), device);
  const project = Project.open([options.unlabelled as string]);
  const tasks = new Random(seed).shuffled(learnableNotes(project).notes);
  const finder = await Predictor.open(await loadModel(STARTER_MODEL), device);
  const findEntities = async (text: string): Promise<GivenEntity[]> =>
    withoutAnswers((await finder.annotate('', text)).annotations());
  const unlabelled = await readUnlabelled(project, tasks, [], undefined, SILVER_WORDS);
  return makeSilver(teacher, unlabelled, settings.silver, findEntities).finally(() =>
    Promise.all([finder.close(), teacher.close()]),
  );
}

function settingsOf(name: string): TrainingSettings {
  const own = SYSTEMS[name].settings;
  const over = readSettingsFile(options.config) as Partial<TrainingSettings>;
  return trainingSettings.parse({
    ...own,
    ...over,
    architecture: { ...own.architecture, ...over.architecture },
    lossWeights: { ...own.lossWeights, ...over.lossWeights },
  });
}

async function modelOf(name: string, seed: number): Promise<Model> {
  const folder = folderOf(name, seed);
  if (!existsSync(join(folder, 'config.json'))) saveModel(folder, await trainSystem(name, seed));
  return loadModel(folder);
}

async function trainSystem(name: string, seed: number): Promise<Model> {
  const [{ title, teacher }, settings] = [SYSTEMS[name], settingsOf(name)];
  const silver = teacher ? await labelSilver(teacher, seed, settings) : [];
  say(
    `${title}, seed ${seed}: ${notes.length} notes, and ${silver.flatMap(({ annotations }) => annotations.links).length} silver links.`,
  );
  const { model } = await train({
    name,
    base: await plainBase(),
    notes: [...notes, ...silver],
    dev,
    settings,
    seed,
    device,
    ...trainingReporter(),
  });
  return model;
}

async function predict(name: string, seed: number, scored: readonly LabelledNote[]): Promise<Prediction[]> {
  if (SYSTEMS[name].isLstm) {
    const run = { base: await plainBase(), notes, dev, settings: settingsOf(name), seed };
    return predictWithLstm(options.python as string, run, scored);
  }
  const predictor = await Predictor.open(await modelOf(name, seed), device);
  const predictions: Prediction[] = [];
  for (const { name: note, text, annotations } of scored)
    predictions.push(await predictor.annotate(note, text, withoutAnswers(annotations)));
  await predictor.close();
  return predictions;
}

async function score(name: string, seed: number): Promise<Result> {
  const { links, docTimeRel } = settingsOf(name).lossWeights;
  const scored = [...test, ...cross];
  const pairs = (await predict(name, seed, scored)).map((prediction, i): NotePair => ({
    name: scored[i].name,
    reference: scored[i].annotations,
    predicted: prediction.annotations(),
  }));
  const [own, other] = [pairs.slice(0, test.length), pairs.slice(test.length)];
  const contains = (pair: NotePair): Counts => countLinks(pair, 'CONTAINS');
  return {
    ...(links > 0 && { contains: own.map(contains) }),
    ...(links > 0 && other.length > 0 && { cross: other.map(contains) }),
    ...(docTimeRel > 0 && { docTimeRel: own.map((pair) => countEntities(pair, 'EVENT', 'DocTimeRel')) }),
  };
}

/** A finished run is scored again if it lacks the cross-domain notes. */
async function resultOf(name: string, seed: number): Promise<Result> {
  const path = join(folderOf(name, seed), 'counts.json');
  const kept = existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Result) : undefined;
  if (kept && (cross.length === 0 || kept.cross || !kept.contains)) return kept;
  const result = await score(name, seed);
  mkdirSync(folderOf(name, seed), { recursive: true });
  writeFileSync(path, JSON.stringify(result));
  return result;
}

const results: Record<string, Result[]> = {};
for (const name of names) {
  for (const seed of options.seeds.split(',').map(Number)) (results[name] ??= []).push(await resultOf(name, seed));
}
console.log(`${scoreTable(results)}\n\n${findingsTable(results)}`);
