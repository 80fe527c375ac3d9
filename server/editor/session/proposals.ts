// What is proposed for one note, as numbered revisions that follow its entities. No edit waits for one.
import { entityKey } from '../../core/annotation/annotations';
import type { Work } from '../../core/annotation/work';
import { messageOf } from '../../core/base/errors';
import { NO_PROPOSAL, type NoteContext, type Proposal } from '../../core/editing/view';
import type { StartingPoint } from '../../project/work/startingPoint';
import { ModelSource, type Suggester } from '../../project/suggestions/modelSource';
import { givenProposal, type Surroundings } from '../../project/suggestions/sources';

export interface Revision {
  readonly number: number;
  readonly proposal: Proposal;
  readonly status:
    | { readonly state: 'off' | 'waiting' }
    /** The model has answered for these entities, or failed on them. */
    | { readonly state: 'ready'; readonly entities: ReadonlySet<string> }
    | { readonly state: 'failed'; readonly entities: ReadonlySet<string>; readonly message: string };
}

/** Before a whole note is scored, this many characters are, from where the annotator is looking. */
const PREVIEWS = [600, 2400];
const KEPT_REVISIONS = 32;

/** Until the model has seen every confirmed entity, at first and after one is marked or resized. */
export function isWaiting({ status }: Revision, { annotations }: Work): boolean {
  if (!('entities' in status)) return status.state === 'waiting';
  return annotations.entities.some((entity) => !status.entities.has(entityKey(entity)));
}

export function hasScored({ status }: Revision, entity: string): boolean {
  return 'entities' in status && status.entities.has(entity);
}

interface Run {
  readonly textLength: number;
  readonly model: ModelSource;
  readonly ending: AbortController;
}

export class Proposals {
  /** Resolves when the proposal has caught up with the last `follow`. */
  settled: Promise<void> = Promise.resolve();
  /** Likewise, and with learning too, which nobody waits for. */
  private queue: Promise<void> = Promise.resolve();
  private revisions: Revision[] = [{ number: 0, proposal: NO_PROPOSAL, status: { state: 'off' } }];
  private run?: Run;
  private lookingAt = 0;
  /** The model has learned something that the proposal does not reflect yet. */
  private isBehind = false;

  constructor(
    private readonly suggester: Suggester,
    private readonly work: () => Work,
    private readonly endOfFocus: () => number,
    private readonly onChange: () => void,
  ) {}

  get current(): Revision {
    return this.revisions[this.revisions.length - 1];
  }

  /** Of one that is too old to be remembered, nothing can be confirmed. */
  revision(number: number): Revision {
    return (
      this.revisions.find((revision) => revision.number === number) ?? {
        number,
        proposal: NO_PROPOSAL,
        status: { state: 'waiting' },
      }
    );
  }

  /** The offset at the top of the annotator's view. The text from there on is scored first. */
  lookAt(offset: number): void {
    this.lookingAt = offset;
  }

  start(context: NoteContext, start: StartingPoint | undefined, surroundings?: Promise<Surroundings>): void {
    this.run?.ending.abort();
    const ending = new AbortController();
    const given = givenProposal(context, start);
    const model = new ModelSource(
      context,
      surroundings?.then((around) => givenProposal(context, start, around)) ?? given,
      !start?.entitiesSettled,
      this.suggester,
      ending.signal,
      this.endOfFocus,
    );
    this.run = { textLength: context.text.length, model, ending };
    this.isBehind = false;
    this.settled = this.queue = Promise.resolve();
    this.publish(given, { state: 'waiting' });
    this.follow();
  }

  stop(): void {
    this.run?.ending.abort();
    this.run = undefined;
    this.settled = this.queue = Promise.resolve();
    this.publish(NO_PROPOSAL, { state: 'off' });
  }

  /** Call it after each change of the work. After a failure, that also tries the model again. */
  follow(): void {
    const { run } = this;
    if (run) this.settled = this.queue = this.queue.then(() => this.update(run));
  }

  /** Call it when the model has learned something. The text up to the end of the focus keeps its suggestions. */
  followLearning(): Promise<void> {
    const { run } = this;
    run?.model.hasLearned();
    if (run && !this.isBehind) {
      this.isBehind = true;
      const ahead = this.settled;
      this.queue = this.queue.then(() => this.catchUp(run, ahead));
    }
    return this.queue;
  }

  /** It gives way to an update that came after the one `ahead`, if a key may be waiting for that. */
  private async catchUp(run: Run, ahead: Promise<void>): Promise<void> {
    if (run !== this.run) return;
    this.isBehind = false;
    if (this.current.status.state !== 'ready') return;
    const givesWay = (): boolean => this.settled !== ahead && isWaiting(this.current, this.work());
    // On a failure the suggestions stay, and the next edit that needs the model reports it.
    const proposal = await run.model.proposeAgain(givesWay).catch(() => null);
    if (run !== this.run || proposal === null) return;
    if (!proposal) return void this.followLearning();
    const entities = new Set([...run.model.confirmed, ...proposal.entities].map(entityKey));
    this.publish(proposal, { state: 'ready', entities });
    this.onChange();
  }

  private publish(proposal: Proposal, status: Revision['status']): void {
    this.revisions = [
      ...this.revisions.slice(1 - KEPT_REVISIONS),
      { number: this.current.number + 1, proposal, status },
    ];
  }

  private async update(run: Run): Promise<void> {
    if (run !== this.run) return;
    const { annotations } = this.work();
    let proposal: Proposal | undefined;
    let message = '';
    try {
      if (this.current.status.state === 'waiting') await this.preview(run);
      proposal = await run.model.propose(this.work);
    } catch (error) {
      message = messageOf(error);
    }
    if (run !== this.run) return;
    const before = this.current;
    const shown = proposal ?? before.proposal;
    const entities = new Set([...annotations.entities, ...shown.entities].map(entityKey));
    const status: Revision['status'] = proposal ? { state: 'ready', entities } : { state: 'failed', entities, message };
    if (shown === before.proposal && status.state === before.status.state && !isWaiting(before, this.work())) return;
    this.publish(shown, status);
    this.onChange();
  }

  private async preview(run: Run): Promise<void> {
    await this.suggester.describe();
    for (const size of PREVIEWS.filter((each) => 1.5 * each < run.textLength)) {
      const start = Math.min(this.lookingAt, run.textLength - size);
      const proposal = await run.model.propose(this.work, { start, end: start + size });
      run.ending.signal.throwIfAborted();
      this.publish(proposal, { state: 'waiting' });
      this.onChange();
    }
  }
}
