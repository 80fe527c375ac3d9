// The patient's page without its picture: which row is in focus, its open excerpts, and what the keys do.
import { plural } from '../../server/core/base/plural';
import type { Drawing, Excerpt, HistoryPage, HistoryRow, RowDecision } from '../../server/protocol';
import type { Key } from '../arcs/keys';
import { request } from '../arcs/view/extension';
import { OpenExcerpt } from './openExcerpt';

/** The row after the last. */
export const NEXT_PATIENT = 'next patient';
export const REJECT_DATE = 'shift+d';

const placeOf = ({ uri, offset }: Excerpt): string => `${uri} ${offset}`;

export class PatientReview {
  page?: HistoryPage;
  focus?: string;
  showsMore = false;
  excerpts: OpenExcerpt[] = [];
  /** The excerpt that has the keys. */
  inside?: OpenExcerpt;
  notice?: { readonly message: string; readonly isRefusal?: boolean };
  private hasMoved = false;
  private isBusy = false;
  /** The pages that came while a decision is being saved. To draw one then would invite a key that is not taken. */
  private held?: HistoryPage[];

  /** `reveal` scrolls to more of the row in focus, and says whether there was any out of sight. */
  constructor(
    private readonly onChange: () => void,
    private readonly reveal: () => boolean,
  ) {}

  get row(): HistoryRow | undefined {
    return this.page?.rows.find(({ id }) => id === this.focus);
  }

  /** Until a person moves, the focus is on the first row that waits. After that it stays, or goes to what took its place. */
  show(page: HistoryPage): void {
    if (this.held) return void this.held.push(page);
    const index = this.page?.rows.findIndex(({ id }) => id === this.focus) ?? -1;
    this.page = page;
    if (!this.hasMoved) this.focus = this.waitingFrom(0);
    else if (!this.row && index >= 0) this.focus = page.rows.at(index)?.id ?? NEXT_PATIENT;
    this.follow();
  }

  offer(uri: string, drawing: Drawing): void {
    for (const each of this.excerpts) if (each.excerpt.uri === uri) each.offer(drawing);
  }

  moveTo(id: string | undefined): void {
    if (id === undefined) return;
    Object.assign(this, { focus: id, hasMoved: true, showsMore: false, notice: undefined, inside: undefined });
    this.follow();
  }

  enter(excerpt: OpenExcerpt | undefined): void {
    if (excerpt?.controller) excerpt.isTouched = true;
    Object.assign(this, { inside: excerpt?.controller && excerpt, hasMoved: true, notice: undefined });
    this.onChange();
  }

  press(press: Key): void {
    const { inside } = this;
    const { choosing, place } = inside?.controller?.state ?? {};
    if (!inside) void this.attempt(() => this.onRow(press.key));
    else if (press.key === 'escape' && !choosing && !place?.selections?.length) this.enter(undefined);
    else if (press.key === REJECT_DATE && !choosing) this.rejectDate(inside.excerpt);
    else inside.controller?.push(press);
  }

  rejectDate({ dateLinks }: Excerpt): void {
    if (dateLinks.length > 0)
      void this.attempt(() => this.decide({ verdict: 'reject', items: dateLinks }, 'Rejected that date'));
  }

  close(): void {
    for (const each of this.excerpts) each.close();
  }

  /** Keys that come while a decision is being saved were aimed at rows that nobody has seen yet. */
  private async attempt(work: () => unknown): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      await work();
    } catch (error) {
      this.notice = { message: (error as Error).message, isRefusal: true };
    }
    this.isBusy = false;
    this.onChange();
  }

  private onRow(key: string): unknown {
    const ids = [...(this.page?.rows ?? []).map(({ id }) => id), NEXT_PATIENT];
    const step = { down: 1, j: 1, up: -1, k: -1 }[key];
    const { row } = this;
    if (step) return this.moveTo(ids[ids.indexOf(this.focus ?? '') + step]);
    if (/^[1-9]$/.test(key) || key === 'right') return this.enter(this.excerpts[(Number(key) || 1) - 1]);
    if (key === 'u' || key === 'ctrl+z') return this.decide({ verdict: 'undo', items: [] }, 'Undid that');
    if (key === 'shift+n' || (key === 'enter' && this.focus === NEXT_PATIENT)) return this.nextPatient();
    if (!row) return undefined;
    if (key === 'enter' || key === 'y') return this.accept(row);
    if ((key === 'x' || key === 'delete') && row.kind !== 'event') return this.reject(row);
    if (key !== 'm') return undefined;
    this.showsMore = !this.showsMore;
    return this.follow();
  }

  /** A person vouches only for what they were shown. */
  private requireSeen(row: HistoryRow): OpenExcerpt[] {
    const evidence = this.excerpts.slice(0, row.evidence.length);
    if (!evidence.every(({ isDrawn }) => isDrawn))
      throw new Error('Nothing was changed, since its evidence is not all drawn yet.');
    if (!this.showsMore && this.reveal())
      throw new Error('Nothing was changed, since its evidence was not all on screen. Try again now.');
    return evidence;
  }

  private async accept(row: HistoryRow): Promise<void> {
    const index = this.page?.rows.indexOf(row) ?? 0;
    this.hasMoved = true;
    if (!row.isConfirmed && row.kind !== 'event') {
      const items = this.requireSeen(row).map(({ excerpt: { uri, keys }, controller }) => ({
        uri,
        keys,
        revision: controller?.state.drawing.revision,
      }));
      if (
        items.some(({ keys }) => keys.length > 0) &&
        !(await this.decide({ verdict: 'accept', items }, `Accepted ${row.title}`))
      )
        return;
    }
    // What was confirmed may have left a course with other evidence to look at.
    if (this.row?.kind === 'course' && !this.row.isConfirmed && this.focus === row.id) return;
    const { notice } = this;
    this.moveTo(this.waitingFrom(index + Number(this.focus === row.id)));
    this.notice = notice;
  }

  private async reject(row: HistoryRow): Promise<void> {
    this.hasMoved = true;
    this.requireSeen(row);
    if (row.toReject.length === 0)
      throw new Error('Nothing was changed, since a confirmed course has the same words. Press → to correct them.');
    await this.decide({ verdict: 'reject', items: row.toReject }, `Rejected ${row.title} as an event`);
  }

  private async decide(decision: RowDecision, done: string): Promise<boolean> {
    const held: HistoryPage[] = (this.held = []);
    const { notes } = await request('decide', decision).finally(() => {
      this.held = undefined;
      for (const page of held) this.show(page);
    });
    const undoing = decision.verdict === 'undo' ? '' : ' U undoes it.';
    this.notice = { message: notes > 0 ? `${done} in ${plural(notes, 'note')}.${undoing}` : 'Nothing was changed.' };
    return notes > 0;
  }

  private async nextPatient(): Promise<void> {
    if (!(await request('nextPatient', {}))) this.notice = { message: 'That was the last patient.' };
  }

  private waitingFrom(index: number): string | undefined {
    const { rows = [], read, notes } = this.page ?? {};
    const row = rows.slice(index).find(({ isConfirmed, kind }) => !isConfirmed || kind === 'event');
    return row?.id ?? (read === notes ? NEXT_PATIENT : rows.at(-1)?.id);
  }

  /** Opens the excerpts of the row in focus. One that is being corrected stays, even if it is no longer evidence. */
  private follow(): void {
    const { row, inside } = this;
    const wanted = row ? [...row.evidence, ...(this.showsMore ? row.more : [])] : [];
    const open = new Map(this.excerpts.map((each) => [placeOf(each.excerpt), each]));
    const excerpts = wanted.map((excerpt) => {
      const known = open.get(placeOf(excerpt));
      return known
        ? Object.assign(known, { excerpt })
        : new OpenExcerpt(excerpt, this.onChange, () => this.enter(undefined));
    });
    if (inside && !excerpts.includes(inside)) excerpts.push(inside);
    for (const each of this.excerpts) if (!excerpts.includes(each)) each.close();
    this.excerpts = excerpts;
    this.onChange();
  }
}
