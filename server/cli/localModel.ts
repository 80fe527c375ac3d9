// The model of a command, in the command's own process. It leaves a GPU that fails for the CPU.
import type { Adaptation } from '../model/live/adaptation';
import type { Model } from '../model/network/model';
import { GpuFallback, type DeviceChoice } from '../model/runtime/device';
import { loadModel } from '../model/runtime/modelFolder';
import { Predictor } from '../model/runtime/predictor';
import type { Device } from '../model/runtime/session';
import { ModelVersions } from '../project/models/modelVersions';
import type { Suggester } from '../project/suggestions/modelSource';
import { announceDevice, say } from './options';

export interface ModelOptions {
  readonly model?: string;
  readonly device: DeviceChoice;
}

export class LocalModel implements Suggester {
  /** What live learning adds to its scores. */
  adaptation?: Adaptation;

  private constructor(
    readonly folder: string,
    readonly model: Model,
    public predictor: Predictor,
    private readonly device: Device,
    private readonly fallback: GpuFallback,
  ) {}

  /** The one that was named, or else the one that is active at this path. */
  static async open(path: string, options: ModelOptions): Promise<LocalModel> {
    const versions = ModelVersions.near(path);
    const folder = options.model ?? versions.folderOf(versions.active);
    const [device, model] = await Promise.all([announceDevice(options.device, folder), loadModel(folder)]);
    return new LocalModel(folder, model, await Predictor.open(model, device), device, new GpuFallback(options.device));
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
