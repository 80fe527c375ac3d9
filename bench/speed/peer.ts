// Drives peer.py.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { makeBatch } from '../../server/model/network/batch';
import type { Model } from '../../server/model/network/model';
import type { Window } from '../../server/model/network/windows';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { threadCount, type Device } from '../../server/model/runtime/session';

export class Peer {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly answers: AsyncIterator<string>;

  constructor(python: string, device: Device) {
    const values = ['bench/speed/peer.py', STARTER_MODEL, device === 'gpu' ? 'cuda' : 'cpu', String(threadCount())];
    this.child = spawn(python, values, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.answers = createInterface(this.child.stdout)[Symbol.asyncIterator]();
  }

  /** Returns work that runs these batches, with the very token ids and shapes that Chronolens gives them. */
  job({ tokenizer, config }: Model, windows: readonly Window[][], train: boolean): () => Promise<void> {
    const batches = windows.map((batch) => {
      const { ids, sizes } = makeBatch(batch, tokenizer, config);
      return batch.map((_, b) => [...ids.subarray(b * sizes.T, (b + 1) * sizes.T)]);
    });
    const request = `${JSON.stringify({ train, batches })}\n`;
    return async () => {
      this.child.stdin.write(request);
      if ((await this.answers.next()).done) throw new Error('The peer ended. It needs torch and transformers.');
    };
  }

  close(): void {
    this.child.stdin.end();
  }
}
