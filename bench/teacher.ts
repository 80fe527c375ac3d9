// Does a large teacher's silver data improve the starter? npm run bench:teacher -- --help
import { Command } from 'commander';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { announceDevice, deviceOption, say } from '../server/cli/options';
import { trainingReporter } from '../server/cli/progress';
import { readSettingsFile } from '../server/cli/settingsFile';
import type { Model } from '../server/model/network/model';
import { Random } from '../server/model/network/random';
import { fullyLabelled, type LabelledNote } from '../server/model/network/targets';
import type { DeviceChoice } from '../server/model/runtime/device';
import { locateBase } from '../server/model/runtime/hub';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadBase, loadModel, saveModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { assess, TASKS, type TaskScores } from '../server/model/training/assess';
import { cardFiles, makeCard, markdownTable } from '../server/model/training/card';
import { trainingSettings } from '../server/model/training/settings';
import { readStarterCorpus } from '../server/model/training/starterCorpus';
import { train, type TrainingRun } from '../server/model/training/train';
import { learnableNotes, readUnlabelled } from '../server/project/learning/labelled';
import { Project } from '../server/project/project';
import { readGold } from './workspace';

const options = new Command('teacher')
  .description(
    "Train a teacher on the starter's corpus, let it label notes, train the starter further on both, and print a " +
      'table. Finished models are not trained again.',
  )
  .requiredOption('--unlabelled <folder>', 'notes for the teacher to label')
  .requiredOption('--out <dir>', 'where the teacher and the student are kept')
  .option('--words <count>', 'label only about this many words', Number, Infinity)
  .option('--score <folder>', "gold notes to score on, besides the corpus's dev notes")
  .option('--from <dir|hub-id>', "the teacher's encoder", 'google-bert/bert-base-uncased')
  .option('--teacher-config <file>', "settings over the teacher's own")
  .option('--student-config <file>', "settings over the student's own")
  .addOption(deviceOption())
  .parse()
  .opts<
    Record<'unlabelled' | 'out' | 'from', string> &
      Partial<Record<'score' | 'teacherConfig' | 'studentConfig', string>> & { words: number; device: DeviceChoice }
  >();

// Both are cut down to what two cores can do in a few hours.
const TEACHER = { epochs: 2, averaging: 0, frozenLayers: 6, taggingShare: 0.3, wordDropout: 0.02 };
const STUDENT = { epochs: 1, averaging: 0, learningRate: 5e-5, headLearningRate: 3e-4, taggingShare: 0.5 };

const corpus = readStarterCorpus();
const device = await announceDevice(options.device);

async function trainOnce(
  name: string,
  source: string,
  settings: object,
  labelSilver?: () => Promise<LabelledNote[]>,
): Promise<Model> {
  const folder = join(options.out, name);
  if (!existsSync(join(folder, 'config.json'))) {
    const silver = (await labelSilver?.()) ?? [];
    const run: TrainingRun = {
      name,
      base: await loadBase(await locateBase(source), source),
      notes: [...corpus.train, ...silver],
      dev: corpus.dev,
      settings: trainingSettings.parse(settings),
      seed: 1,
      device,
      checkpoints: { folder: join(folder, 'checkpoint'), everySeconds: 60 },
      ...trainingReporter(),
    };
    const trained = await train(run);
    saveModel(
      folder,
      trained.model,
      cardFiles(makeCard(run, trained, { training: corpus.train, silver, dev: corpus.dev })),
    );
    await rm(join(folder, 'checkpoint'), { recursive: true, force: true });
  }
  return loadModel(folder);
}

/** The student is to imitate all that the teacher does, so its entities, values and missing links count too. */
async function labelWith(teacher: Model): Promise<LabelledNote[]> {
  const project = Project.open([options.unlabelled]);
  const tasks = new Random(1).shuffled(learnableNotes(project).notes);
  const notes = await readUnlabelled(project, tasks, [], undefined, options.words);
  say(`Labelling ${notes.length} notes.`);
  const predictor = await Predictor.open(teacher, device);
  const silver: LabelledNote[] = [];
  for (const { name, text } of notes) {
    const annotations = (await predictor.annotate(name, text)).annotations();
    silver.push(fullyLabelled(name, text, annotations, Object.keys(teacher.config.thresholds)));
  }
  await predictor.close();
  return silver;
}

const teacher = await trainOnce('teacher', options.from, { ...TEACHER, ...readSettingsFile(options.teacherConfig) });
const student = await trainOnce(
  'student',
  STARTER_MODEL,
  { ...STUDENT, ...readSettingsFile(options.studentConfig) },
  () => labelWith(teacher),
);

const sets = {
  "The corpus's dev notes": corpus.dev,
  ...(options.score && { [options.score]: await readGold(options.score) }),
};
const rows: string[][] = [];
for (const [title, notes] of Object.entries(sets)) {
  for (const model of [await loadModel(STARTER_MODEL), teacher, student]) {
    const { scores } = await assess(model, notes, device);
    rows.push([
      title,
      model.config.name,
      ...Object.keys(TASKS).map((task) => scores[task as keyof TaskScores].toFixed(3)),
    ]);
  }
}
console.log(markdownTable(['Notes', 'Model', ...Object.values(TASKS)], rows));
