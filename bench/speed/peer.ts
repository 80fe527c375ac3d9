// Drives peer.py.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { makeBatch } from '../../server/model/network/batch';
import type { Model } from '../../server/model/network/model';
import type { Window } from '../../server/model/network/windows';
import { threadCount, type Device } from '../../server/model/runtime/session';

const PYTORCH = ['PyTorch fp32', 'PyTorch bf16'];
const ON_THE_CPU = ['ONNX Runtime int8', 'OpenVINO', 'OpenVINO int8'];

export type Jobs = Record<string, () => unknown>;

export class Peer {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly answers: AsyncIterator<string>;

  constructor(
    python: string,
    folder: string,
    private readonly device: Device,
  ) {
    const values = ['bench/speed/peer.py', folder, device === 'gpu' ? 'cuda' : 'cpu', String(threadCount())];
    this.child = spawn(python, values, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.answers = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  /** By peer, work that runs the very token ids and shapes that Chronolens gives these batches. Each has run once. */
  async jobs({ tokenizer, config }: Model, windows: readonly Window[][], train: boolean): Promise<Jobs> {
    const batches = windows.map((batch) => {
      const { ids, sizes } = makeBatch(batch, tokenizer, config);
      return batch.map((_, b) => [...ids.subarray(b * sizes.T, (b + 1) * sizes.T)]);
    });
    const run = async (peer: string): Promise<boolean> => {
      this.child.stdin.write(`${JSON.stringify({ peer, batches })}\n`);
      const answer = await this.answers.next();
      if (answer.done) throw new Error('The peer ended. It needs torch and transformers.');
      return answer.value === 'done';
    };
    const jobs: Jobs = {};
    const peers = train
      ? PYTORCH.map((name) => `${name} training`)
      : [...PYTORCH, ...(this.device === 'cpu' ? ON_THE_CPU : [])];
    for (const peer of peers) if (await run(peer)) jobs[peer] = () => run(peer);
    return jobs;
  }

  close(): void {
    this.child.stdin.end();
  }
}
