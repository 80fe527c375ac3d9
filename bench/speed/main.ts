// npm run bench -- --help
import { Command } from 'commander';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { announceDevice, deviceOption, say } from '../../server/cli/options';
import type { DeviceChoice } from '../../server/model/runtime/device';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { threadCount } from '../../server/model/runtime/session';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { Project } from '../../server/project/project';
import { readNote } from '../../server/project/work/noteText';
import { printJson } from '../workspace';
import { memory, retraining, scaling, timelines } from './archive';
import { editor } from './editor';
import { learning } from './learning';
import { inference, notes, passes, precision, training, type Setup } from './model';
import { processorFeatures } from './peak';
import { Peer } from './peer';

/** Those that measure memory come first, since on Linux a child's peak starts from this process's. */
const PARTS: Record<string, (setup: Setup) => object | Promise<object>> = {
  scaling,
  memory,
  timelines,
  retraining,
  inference,
  notes,
  training,
  passes,
  precision,
  editor,
  learning,
};

const options = new Command('bench')
  .description('Time a model, and print the medians as JSON.')
  .option('--notes <folder>', "notes to run on (default: the starter's corpus)")
  .option('--model <dir>', 'a trained model', STARTER_MODEL)
  .option('--python <program>', 'a Python with torch and transformers, and perhaps onnxruntime, openvino and nncf')
  .option('--before <cli.js>', "another build's command line, to time beside this one")
  .option('--parts <names>', 'what to time', Object.keys(PARTS).join())
  .option('--rounds <count>', 'how often each rival runs', '5')
  .addOption(deviceOption())
  .parse()
  .opts<
    Record<'model' | 'parts' | 'rounds', string> &
      Partial<Record<'notes' | 'python' | 'before', string>> & { device: DeviceChoice }
  >();

const device = await announceDevice(options.device);
const setup: Setup = {
  folder: resolve(options.model),
  model: await loadModel(options.model),
  before: options.before,
  texts: options.notes
    ? Project.open([options.notes]).notes.map((task) => readNote(task, 'utf-8').text)
    : readStarterCorpus()
        .train.map(({ text }) => text)
        .filter((text) => !text.startsWith('[meta')),
  device,
  rounds: Number(options.rounds),
  peer: options.python ? new Peer(options.python, options.model, device) : undefined,
};
const report: Record<string, unknown> = {
  processor: cpus()[0].model,
  ...processorFeatures(),
  threads: threadCount(),
  device,
};
for (const part of options.parts.split(',')) {
  if (!(part in PARTS)) throw new Error(`There is no part ${part}.`);
  say(`Timing ${part}.`);
  report[part] = await PARTS[part](setup);
}
setup.peer?.close();
printJson(report);
