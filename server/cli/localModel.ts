// The model of a command, in the command's own process. It leaves a GPU that fails for the CPU.
import type { Adaptation } from '../model/live/adaptation';
import { isNarrow } from '../model/network/inference';
import type { Model } from '../model/network/model';
import { GpuFallback, type DeviceChoice } from '../model/runtime/device';
import { loadModel, readModelConfig } from '../model/runtime/modelFolder';
import { Predictor } from '../model/runtime/predictor';
import { threadCount, type Device } from '../model/runtime/session';
import { ModelVersions } from '../project/models/modelVersions';
import type { Suggester } from '../project/suggestions/modelSource';
import { processCount } from '../project/workers';
import { announceDevice, say } from './options';

export interface ModelOptions {
  readonly model?: string;
  readonly device: DeviceChoice;
}

/** Which model runs where. */
export interface Placement {
  readonly folder: string;
  readonly device: Device;
  readonly choice: DeviceChoice;
  /** How many further processes run it, and the threads of each. */
  readonly workers: number;
  readonly threads: number;
}

/** With fewer notes for each, a process is not worth its start. */
const NOTES_PER_PROCESS = 5;

/**
 * The model that was named, or else the one that is active at this path. A narrow model leaves threads idle between its
 * operators, so it is faster in a process for each core. A wide one is not, and would take a gigabyte in each.
 */
export async function placeModel(path: string, options: ModelOptions, notes: number = 0): Promise<Placement> {
  const versions = ModelVersions.near(path);
  const folder = options.model ?? versions.folderOf(versions.active);
  const [device, config] = await Promise.all([announceDevice(options.device, folder), readModelConfig(folder)]);
  const most = device === 'cpu' && isNarrow(config) ? processCount() : 1;
  const processes = Math.max(1, Math.min(most, Math.floor(notes / NOTES_PER_PROCESS)));
  return {
    folder,
    device,
    choice: options.device,
    workers: processes - 1,
    threads: Math.floor(threadCount() / processes),
  };
}

export class LocalModel implements Suggester {
  /** What live learning adds to its scores. */
  adaptation?: Adaptation;

  private constructor(
    readonly model: Model,
    public predictor: Predictor,
    private readonly device: Device,
    private readonly fallback: GpuFallback,
  ) {}

  static async open({ folder, device, choice, threads }: Placement): Promise<LocalModel> {
    const model = await loadModel(folder);
    return new LocalModel(model, await Predictor.open(model, device, { threads }), device, new GpuFallback(choice));
  }

  describe: Suggester['describe'] = () => Promise.resolve(this.model.config);
  tag: Suggester['tag'] = (...values) => this.run((predictor) => predictor.tag(...values));
  relate: Suggester['relate'] = (...values) => this.run((predictor) => predictor.relate(...values));

  async run<T>(job: (predictor: Predictor) => Promise<T>): Promise<T> {
    try {
      return await job(this.predictor.adapted(this.adaptation));
    } catch (error) {
      if (this.fallback.reason || !this.fallback.switchesToCpu(this.device, error)) throw error;
      say(`Going on with the CPU (${this.fallback.reason}).`);
      this.predictor = await Predictor.open(this.model, 'cpu');
      return this.run(job);
    }
  }

  close(): Promise<void> {
    return this.predictor.close();
  }
}
