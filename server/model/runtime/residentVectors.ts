// The shared layers' vectors of recent windows, which stay on the GPU between the passes.
import { Graph } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { nones } from '../network/indices';
import { openSession, release, type Inputs, type Output, type Session } from './session';

/** What one run of the shared layers gave. */
interface Block {
  /** [rows, H] */
  readonly vectors: Output;
  /** By a window's key, the row of its first token. */
  readonly starts: ReadonlyMap<string, number>;
}

export interface Wanted {
  readonly key: string;
  readonly tokens: number;
}

const rowsIn = ({ native }: Output): number => native.dims[0];

export class ResidentVectors {
  /** The most recently used come first. */
  private blocks: Block[] = [];
  private joiner?: Promise<Session>;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly mostWindows: number,
    private readonly half: boolean,
  ) {}

  /**
   * `encode` runs the shared layers on the missing windows. `use` is given the inputs `vectors` and `rows`.
   * Calls take turns, since one could free what another is about to read.
   */
  withVectors<T>(
    wanted: readonly Wanted[],
    encode: (missing: number[]) => Promise<Output>,
    use: (inputs: Inputs) => Promise<T>,
  ): Promise<T> {
    const result = this.queue.then(async () => {
      await this.add(wanted, encode);
      return this.gather(wanted, use).finally(() => this.trim(this.mostWindows));
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    await this.queue;
    this.trim(0);
    await this.joiner?.then(
      (session) => session.close(),
      () => undefined,
    );
  }

  private blockOf(key: string): Block | undefined {
    return this.blocks.find(({ starts }) => starts.has(key));
  }

  private async add(wanted: readonly Wanted[], encode: (missing: number[]) => Promise<Output>): Promise<void> {
    const missing = [...wanted.keys()].filter((i) => !this.blockOf(wanted[i].key));
    if (missing.length === 0) return;
    const vectors = await encode(missing);
    const T = rowsIn(vectors) / missing.length;
    this.blocks.unshift({ vectors, starts: new Map(missing.map((i, n) => [wanted[i].key, n * T])) });
  }

  private async gather<T>(wanted: readonly Wanted[], use: (inputs: Inputs) => Promise<T>): Promise<T> {
    const homes = wanted.map(({ key }) => this.blockOf(key) as Block);
    const [first, ...others] = new Set(homes);
    this.blocks = [...new Set([...homes, ...this.blocks])];
    const offsets = new Map([[first, 0]]);
    const joined: Output[] = [];
    try {
      let { vectors } = first;
      for (const block of others) {
        offsets.set(block, rowsIn(vectors));
        vectors = await this.join(vectors, block.vectors);
        joined.splice(0, 1, vectors).forEach(release);
      }
      const rows = nones(wanted.length, Math.max(...wanted.map(({ tokens }) => tokens)));
      wanted.forEach(({ key, tokens }, b) => {
        const start = (offsets.get(homes[b]) as number) + (homes[b].starts.get(key) as number);
        for (let t = 0; t < tokens; t++) rows.data[b * rows.dims[1] + t] = start + t;
      });
      return await use({ vectors, rows });
    } finally {
      joined.forEach(release);
    }
  }

  private async join(a: Output, b: Output): Promise<Output> {
    if (!this.joiner) {
      const graph = new Graph();
      const parts = ['a', 'b'].map((name) => graph.input(name, [name, 'H']));
      const both = graph.op('Concat', parts, ['both', 'H'], { axis: 0 });
      this.joiner = openSession(toOnnx(graph, { both }, this.half && 'throughout'), 'gpu', ['both']);
    }
    return (await (await this.joiner).run({ a, b })).both;
  }

  private trim(mostWindows: number): void {
    let windows = 0;
    const end = this.blocks.findIndex(({ starts }) => (windows += starts.size) > mostWindows);
    if (end >= 0) this.blocks.splice(end).forEach(({ vectors }) => release(vectors));
  }
}
