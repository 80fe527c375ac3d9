// Scores the note that "Next Note" would open, while the model has nothing else to do. The model remembers the scores.
import { progressOf } from '../../project/progress/corpus';
import { notesAfter } from '../../project/progress/nextNote';
import { Project } from '../../project/project';
import type { Settings } from '../../project/settings';
import { forwardTo, type Suggester } from '../../project/suggestions/modelSource';
import { OpenNote } from '../session/openNote';

/** Listing the corpus holds up the server, so it waits until the open note has been drawn. */
const PAUSE_MILLISECONDS = 500;

export class LookAhead {
  private next?: OpenNote;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly project: () => Promise<Project>,
    private readonly modelOf: (path: string) => Suggester,
  ) {}

  async prepareAfter(current: OpenNote, settings: Settings): Promise<void> {
    await current.settled();
    this.stop();
    if (settings.blind || settings.nextNoteOrder === 'uncertainty' || !current.task) return;
    this.timer = setTimeout(() => void this.prepare(current, settings), PAUSE_MILLISECONDS).unref();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.next?.close();
  }

  private async prepare({ task, annotator }: OpenNote, settings: Settings): Promise<void> {
    try {
      const { entries } = progressOf(await this.project(), annotator);
      const next = notesAfter(entries, task?.notePath).at(0);
      if (!next) return;
      const model = forwardTo(() => this.modelOf(next.path), { background: true });
      this.next?.close();
      this.next = new OpenNote({ path: next.path }, settings, model);
    } catch {
      // Whatever is wrong with the corpus is reported when somebody asks for it.
    }
  }
}
