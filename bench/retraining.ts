// What retraining adds, through the real `retrain`: npm run bench:retraining -- --help
import { Command } from 'commander';
import { appendFileSync, cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../server/model/network/random';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { assess } from '../server/model/training/assess';
import { loadCard } from '../server/model/training/card';
import { ModelVersions } from '../server/project/models/modelVersions';
import { retrain, type RetrainRequest } from '../server/project/retraining/retrain';
import { annotate } from './annotator/annotator';
import { addNote, ANNOTATOR, openWith, readGold, scratchFolder } from './workspace';

const options = new Command('bench:retraining')
  .description('Retrain the starter on some corrected notes, and score it on others. Prints a JSON line for each run.')
  .requiredOption('--train <folder>', 'gold notes that stand in for corrections')
  .requiredOption('--score <folder>', 'gold notes to score on')
  .option('--notes <counts>', 'numbers of corrected notes', '0,5,10,20,29')
  .option('--seeds <seeds>', 'each picks the notes and seeds the training', '1')
  .option('--extras <names>', 'also run with each of: half (as many more notes, half reviewed), silver, pretrain', '')
  .option('--unlabelled <folder>', 'notes for silver and pretrain')
  .option('--settings <json>', "over retraining's own", '{}')
  .option('--append <file>', 'add the lines to this file too')
  .parse()
  .opts<
    Record<'train' | 'score' | 'notes' | 'seeds' | 'extras' | 'settings', string> & {
      unlabelled?: string;
      append?: string;
    }
  >();

const UNLABELLED_NOTES = 40;
const [pool, scored] = [await readGold(options.train), await readGold(options.score)];
const extras = options.extras.split(',');

async function report(row: object, model: string): Promise<void> {
  const { scores } = await assess(await loadModel(model), scored, 'cpu');
  const line = `${JSON.stringify({ ...row, ...Object.fromEntries(Object.entries(scores).map(([task, f1]) => [task, Number(f1.toFixed(4))])) })}\n`;
  process.stdout.write(line);
  if (options.append) appendFileSync(options.append, line);
}

async function runAll(notes: number, seed: number): Promise<void> {
  const folder = scratchFolder();
  const versions = new ModelVersions(folder);
  const order = new Random(seed).shuffled(pool);
  for (const { name } of order.slice(0, notes))
    cpSync(join(options.train, name), join(folder, name), { recursive: true });
  const { unlabelled } = options;
  if (unlabelled)
    for (const name of new Random(seed).shuffled(readdirSync(unlabelled)).slice(0, UNLABELLED_NOTES))
      cpSync(join(unlabelled, name), join(folder, name));

  /** The new model is scored whatever the gate says of it. */
  const run = async (extra: string, request: Partial<RetrainRequest> = {}): Promise<string> => {
    const settings = JSON.parse(options.settings) as object;
    const start = performance.now();
    const { name, verdict } = await retrain(
      {
        folder,
        annotator: ANNOTATOR,
        encoding: 'utf-8',
        silver: false,
        pretrain: false,
        seed,
        settings,
        ...request,
      },
      'cpu',
    );
    const { data } = loadCard(versions.folderOf(name));
    await report(
      {
        notes,
        seed,
        extra,
        learnedFrom: data.training.notes,
        ...('silver' in data && { silverLinks: data.silver.links }),
        verdict,
        seconds: Math.round((performance.now() - start) / 1000),
        peakMegabytes: Math.round(process.resourceUsage().maxRSS / 1024),
      },
      versions.folderOf(name),
    );
    return name;
  };
  const plain = await run('none');
  // Each further run follows the plain one, whose model labels the silver and makes the suggestions.
  const afterPlain = (extra: string, request?: Partial<RetrainRequest>): Promise<string> => {
    versions.activate(plain);
    return run(extra, request);
  };
  if (extras.includes('silver')) await afterPlain('silver', { silver: true });
  if (extras.includes('pretrain')) await afterPlain('pretrain', { pretrain: true });
  if (!extras.includes('half')) return;
  const predictor = await Predictor.open(await loadModel(versions.folderOf(plain)), 'cpu', { cachedWords: 20_000 });
  for (const gold of order.slice(notes, 2 * notes))
    await annotate(openWith({ predictor }, addNote(folder, gold)), gold.annotations, { share: 0.5 });
  await predictor.close();
  await afterPlain('half');
}

for (const seed of options.seeds.split(',').map(Number)) {
  for (const notes of options.notes.split(',').map(Number))
    await (notes === 0 ? report({ notes, seed, extra: 'none' }, STARTER_MODEL) : runAll(notes, seed));
}
