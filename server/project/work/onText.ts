// A note's files as they lie on its text now. Work that was done on another text is moved as it is read, and no file changes.
import { EMPTY_DOCUMENT, type AnaforaDocument } from '../../core/anafora/read';
import { misalignment } from '../../core/annotation/checks';
import { unlessRefused } from '../../core/base/refusal';
import { digest, readAnaforaFile } from '../../storage/files';
import { decisionsPath, type Task, type TaskFile } from '../files/tasks';
import { doesNotFit, finished, type Annotated } from './annotated';
import { isOfText, readDecisions, type DecisionsFile } from './decisionsFile';
import { isInDoubt, keeperOf, moveWork, type MovedWork } from './movedWork';
import { workOf } from './storedWork';

export class OnText {
  /** By annotator, the work that has had to be moved so far. */
  readonly moved = new Map<string, MovedWork>();

  constructor(
    private readonly task: Task,
    readonly text: string,
  ) {}

  /** None while the place of the work is in doubt. */
  decisions(annotator: string): DecisionsFile | undefined {
    const recorded = readDecisions(decisionsPath(this.task, annotator));
    if (!recorded || isOfText(recorded, this.text)) return recorded;
    const moved = this.move(annotator);
    return isInDoubt(moved) ? undefined : { note: digest(this.text), records: moved.records };
  }

  /** A file whose place is in doubt is read as empty, unless it is needed. */
  document(file: TaskFile, isNeeded: (stored: AnaforaDocument) => boolean = () => false): AnaforaDocument {
    const stored = readAnaforaFile(file.path, file.pass.schema);
    const keeper = keeperOf(file, stored);
    // A damaged decisions file is reported by whatever needs its decisions.
    const recorded = unlessRefused(() => readDecisions(decisionsPath(this.task, keeper)));
    if (recorded ? isOfText(recorded, this.text) : !misalignment(stored.annotations, this.text)) return stored;
    const moved = this.move(keeper);
    if (!isInDoubt(moved)) return moved.files.find((each) => each.file.path === file.path)?.document ?? stored;
    if (isNeeded(stored)) throw doesNotFit({ ...file, annotator: keeper });
    return EMPTY_DOCUMENT;
  }

  /** As `readFinished`, which refuses a file of another text. */
  finished(file: TaskFile): Annotated {
    const document = this.document(file, () => true);
    return finished({ document, ...workOf(document, this.decisions(file.annotator), file) }, this.text);
  }

  private move(annotator: string): MovedWork {
    const name = annotator.normalize();
    if (!this.moved.has(name)) this.moved.set(name, moveWork(this.task, annotator, this.text));
    return this.moved.get(name) as MovedWork;
  }
}
