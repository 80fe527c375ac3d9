// What an arc view talks to: it carries out the page's actions, and draws the note after each.
import { complaintOf } from '../../core/base/refusal';
import type { NoteView } from '../../core/editing/view';
import type { ArcAction, ArcReply, ArcResult } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import { Dialogue, type Answer } from './dialogue';
import { drawingOf, type Drawing } from './drawing';
import type { Prompter } from './prompter';
import type { Reviewer } from './reviewer';

export class ArcSession {
  private serial = 0;
  private drawn?: NoteView;
  private dialogue?: Dialogue<ArcResult>;

  constructor(
    private readonly note: OpenNote,
    private readonly reviewer: Reviewer,
  ) {}

  draw(): Drawing {
    this.drawn = this.note.view;
    return drawingOf(this.note, ++this.serial);
  }

  /** Undefined if the page has it already. */
  drawIfChanged(): Drawing | undefined {
    return this.note.view === this.drawn ? undefined : this.draw();
  }

  act(request: ArcAction): Promise<ArcReply> {
    this.dismiss();
    this.dialogue = new Dialogue((prompter) => this.perform(request, prompter));
    return this.dialogue.opening;
  }

  answer(answer: Answer): Promise<ArcReply> {
    return this.dialogue?.answer(answer) ?? Promise.resolve(this.result());
  }

  /** Ends a question that is open, which would hold up every other action on the note. */
  dismiss(): void {
    void this.dialogue?.answer(null);
  }

  /** The reply shows the revision that was acted on, so that keys typed ahead meet what the annotator saw. */
  private async perform({ action, revision, ...options }: ArcAction, prompter: Prompter): Promise<ArcResult> {
    const outcome = await this.reviewer.act(action, revision, { ...options, prompter }).then(
      (message) => ({ message }),
      (error: unknown) => ({ complaint: complaintOf(error) }),
    );
    return { ...outcome, ...this.note.readAt(revision, () => this.result()) };
  }

  private result(): ArcResult {
    const { sentence, item, selections } = this.reviewer.cursor;
    return { drawing: this.draw(), place: { sentence, key: item?.key, selections } };
  }
}
