// How far each patient's history has come. That takes reading their notes, so the rows are drawn first, and filled in later.
import { plural } from '../../server/core/base/plural';
import type { Server } from '../server';

export class Histories {
  /** By the path of one of the patient's notes. */
  private readonly words = new Map<string, string>();
  private readonly asked = new Set<string>();
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly server: Server,
    private readonly onChange: () => void,
  ) {}

  /** Empty until it is known, and without terms. */
  describe(path: string): string {
    if (!this.asked.has(path)) this.queue = this.queue.then(() => this.ask(path));
    this.asked.add(path);
    return this.words.get(path) ?? '';
  }

  /** Of this patient, or of all. What is shown stays until the new answer comes. */
  askAgain(path?: string): void {
    if (path === undefined) this.asked.clear();
    else this.asked.delete(path);
  }

  private async ask(path: string): Promise<void> {
    const progress = await this.server.request('chronolens/patientProgress', { path }).catch(() => null);
    const open = progress?.open ? `${progress.open} to review` : 'none to review';
    const words = progress ? `${plural(progress.confirmed, 'course')}, ${open}` : '';
    if (words === (this.words.get(path) ?? '')) return;
    this.words.set(path, words);
    this.onChange();
  }
}
