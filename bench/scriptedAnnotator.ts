// An annotator who knows the gold, and reaches it through the review view's real actions while counting keys.
import { entityKey, tlinkRefs, type Annotations, type Entity, type LinkRef } from '../server/annotation/annotations';
import { Closure } from '../server/annotation/closure';
import { isLink, sentenceAt, type Item, type ShownEntity } from '../server/editing/view';
import { choiceOf, type Choice } from '../server/editing/wording';
import { NUMBERED_CHOICES, type Action, type ActionName } from '../server/protocol';
import { Reviewer } from '../server/review/reviewer';
import type { OpenNote } from '../server/session/openNote';
import { extent, overlaps, type Range } from '../server/text/span';
import { wordsOf } from '../server/text/words';

export type KeyCounts = Record<'moving' | 'accepting' | 'entities' | 'docTimeRel' | 'links', number>;

const TIME_KEYS: Record<string, ActionName> = {
  BEFORE: 'before',
  OVERLAP: 'overlap',
  AFTER: 'after',
  'BEFORE/OVERLAP': 'beforeOverlap',
};

/** A digit for the first rows. Otherwise arrow keys alone, or a few letters and then arrows past every other row that could match; then Enter. */
function keysToChoose(choices: readonly Choice[], index: number): number {
  if (index < NUMBERED_CHOICES) return 1;
  const wanted = choices[index].label.toLowerCase();
  const typing = [...wanted].map((_, i) => {
    const pattern = new RegExp(
      [...wanted.slice(0, i + 1)].map((letter) => letter.replace(/\W/, '\\$&')).join('.*'),
      'i',
    );
    return i + choices.filter(({ label }) => pattern.test(label)).length;
  });
  return 1 + Math.min(index, ...typing);
}

export class ScriptedAnnotator {
  readonly keys: KeyCounts = { moving: 0, accepting: 0, entities: 0, docTimeRel: 0, links: 0 };
  private readonly reviewer: Reviewer;
  private readonly entities: Map<string, Entity>;
  private readonly links: LinkRef[];
  private readonly implied: Closure;
  /** What the next list is opened for: words of the note, in order of preference. */
  private wanted: readonly Range[] = [];
  private choosing = 0;
  private lastContainer?: string;

  constructor(
    private readonly note: OpenNote,
    gold: Annotations,
  ) {
    this.entities = new Map(gold.entities.map((entity) => [entityKey(entity), entity]));
    this.links = tlinkRefs(gold).filter(({ type, source, target }) => type === 'CONTAINS' && source !== target);
    this.implied = new Closure(this.links);
    this.reviewer = new Reviewer(note, {
      pick: (_, choices) => Promise.resolve(this.pick(choices)),
      input: () => Promise.resolve(undefined),
    });
  }

  /** Reviews this share of the sentences, and completes the note if that is all of them. */
  async review(share: number = 1): Promise<void> {
    await this.note.settled();
    this.keys.moving++; // opening the review view
    const { cursor } = this.reviewer;
    for (let left = Math.ceil(share * cursor.stops().length); left > 0; left--) {
      while (await this.mendEntity());
      while (await this.mendTimeOrLink());
      await this.press('accepting', 'acceptSentence');
    }
    if (share === 1) await this.press('accepting', 'complete');
  }

  private async press(kind: keyof KeyCounts, action: ActionName | Action): Promise<void> {
    await this.reviewer.act(typeof action === 'string' ? { name: action } : action);
    await this.note.settled();
    this.keys[kind] += 1 + this.choosing;
    this.choosing = 0;
  }

  /** Rows are told apart as a person would: by their words and the text around them. */
  private pick(choices: readonly Choice[]): number {
    const { text } = this.note.context;
    const shows = ({ description = '' }: Choice, range: Range): boolean =>
      description.replace(/^\d+% · /, '') === choiceOf(range, text).description;
    const rows = this.wanted
      .map((range) => choices.findIndex((choice) => shows(choice, range)))
      .filter((row) => row >= 0);
    // The only other question is whether to complete a note whose gold has a problem.
    const row =
      rows.toSorted((a, b) => keysToChoose(choices, a) - keysToChoose(choices, b)).at(0) ??
      choices.findIndex(({ label }) => label.includes('anyway'));
    if (row < 0) throw new Error(`No row offers the words at ${this.wanted[0].start}.`);
    this.choosing = keysToChoose(choices, row);
    return row;
  }

  /** The shorter of stepping there, and jumping to a numbered entity and stepping from that. */
  private async moveTo(arrived: (item: Item) => boolean): Promise<void> {
    const { cursor } = this.reviewer;
    const items = cursor.itemsHere();
    const starts = [
      { number: 0, at: items.indexOf(cursor.item as Item) },
      ...cursor
        .entitiesHere()
        .slice(0, 10)
        .map((entity, i) => ({ number: i + 1, at: items.indexOf(entity) })),
    ];
    const routes = starts.flatMap(({ number, at }) =>
      items.flatMap((item, to) =>
        arrived(item) ? [{ number, steps: to - at, cost: Math.sign(number) + Math.abs(to - at) }] : [],
      ),
    );
    const { number, steps } = routes.reduce((a, b) => (b.cost < a.cost ? b : a));
    if (number > 0) await this.press('moving', { name: 'jump', number });
    for (let i = 0; i < Math.abs(steps); i++) await this.press('moving', steps > 0 ? 'next' : 'previous');
  }

  /** DocTimeRel keys also work on a link in focus, where they go to its target. */
  private moveToEntity({ key }: ShownEntity): Promise<void> {
    return this.moveTo((item) =>
      isLink(item) ? item.target.key === key && item.target.sentence === item.sentence : item.key === key,
    );
  }

  private async mendEntity(): Promise<boolean> {
    const { cursor } = this.reviewer;
    const { view, context } = this.note;
    const missing = [...this.entities]
      .filter(
        ([key, { span }]) => !view.byKey.has(key) && sentenceAt(context.sentences, span[0].start) === cursor.sentence,
      )
      .map(([, entity]) => entity);
    const wrong = cursor.entitiesHere().find(({ key }) => !this.entities.has(key));
    if (!wrong) return missing.length > 0 && this.mark(missing[0]).then(() => true);

    const meant = missing.find(
      ({ type, span }) => type === wrong.type && overlaps(extent(span), extent(wrong.span)) && this.followsWords(span),
    );
    await this.moveTo(({ key }) => key === wrong.key);
    await (meant ? this.resize(meant) : this.press('entities', 'reject'));
    return true;
  }

  private wordsHere(): Range[] {
    return wordsOf(this.note.context.text, this.note.context.sentences[this.reviewer.cursor.sentence]).filter(
      ({ text }) => text !== '\n',
    );
  }

  private followsWords(span: Entity['span']): boolean {
    const words = this.wordsHere();
    return (
      span.length === 1 &&
      words.some(({ start }) => start === span[0].start) &&
      words.some(({ end }) => end === span[0].end)
    );
  }

  private async mark(entity: Entity): Promise<void> {
    const { cursor } = this.reviewer;
    const { text } = this.note.context;
    const taken = cursor.entitiesHere().flatMap(({ span }) => span);
    this.wanted = this.wordsHere().filter(
      (word) =>
        overlaps(word, entity.span[0]) && /\w/.test(text[word.start]) && !taken.some((range) => overlaps(range, word)),
    );
    const byList = this.followsWords(entity.span) && this.wanted.length > 0;
    if (!byList) {
      // Home, then a key for each word on the way there and for each character selected.
      this.keys.moving +=
        1 +
        this.wordsHere().filter(({ start }) => start < entity.span[0].start).length +
        extent(entity.span).end -
        extent(entity.span).start;
      cursor.select(entity.span);
    }
    await this.press('entities', entity.type === 'EVENT' ? 'markEvent' : 'markTime');
    if (byList) await this.resize(entity);
  }

  private async resize({ span: [goal] }: Entity): Promise<void> {
    const now = (): Range => extent((this.reviewer.cursor.entity as ShownEntity).span);
    while (now().start > goal.start) await this.press('entities', 'growLeft');
    while (now().end < goal.end) await this.press('entities', 'growRight');
    while (now().start < goal.start) await this.press('entities', 'shrinkLeft');
    while (now().end > goal.end) await this.press('entities', 'shrinkRight');
  }

  /** Mends the leftmost fault. A link that the gold implies is as good as one that it states. */
  private async mendTimeOrLink(): Promise<boolean> {
    const { cursor } = this.reviewer;
    const { view } = this.note;
    const shown = (key: string): ShownEntity | undefined => view.byKey.get(key) as ShownEntity | undefined;
    const reached = new Closure(
      view.links
        .filter(({ ref, sentence }) => sentence <= cursor.sentence && ref.type === 'CONTAINS' && this.implied.has(ref))
        .map(({ ref }) => ref),
    );
    const due = this.links.filter(
      (link) =>
        Math.max(shown(link.source)?.sentence ?? Infinity, shown(link.target)?.sentence ?? Infinity) ===
          cursor.sentence && !reached.has(link),
    );
    const linksHere = cursor
      .itemsHere()
      .filter(isLink)
      .filter(({ ref }) => ref.type === 'CONTAINS');
    const wrong = linksHere.filter(({ ref }) => !this.implied.has(ref));

    for (const item of cursor.itemsHere()) {
      const entity = isLink(item) ? item.target : item;
      const time = this.entities.get(item.key)?.properties.DocTimeRel;
      const link = due.find(({ target }) => target === entity.key && entity.sentence === cursor.sentence);
      if (isLink(item)) {
        if (!wrong.includes(item)) continue;
        const siblings = linksHere.filter(({ source }) => source === item.source);
        const together = siblings.length > 1 && siblings.every((sibling) => wrong.includes(sibling));
        await this.moveTo(({ key }) => key === item.key);
        await (link && !together ? this.contain(link) : this.press('links', together ? 'rejectContainer' : 'reject'));
      } else if (time && time !== item.values.find(({ name }) => name === 'DocTimeRel')?.value) {
        await this.moveToEntity(item);
        await this.press('docTimeRel', TIME_KEYS[time]);
        if (this.gainOfRepeating(item, time) > 0) await this.press('docTimeRel', 'sameDocTimeRel');
      } else if (link && !wrong.some(({ target }) => target === item)) {
        await this.moveTo(({ key }) => key === item.key);
        await this.contain(link);
      } else continue;
      return true;
    }
    if (due.length === 0) return false;

    // The container is here and its content in an earlier sentence.
    const [here, target] = [cursor.sentence, shown(due[0].target) as ShownEntity];
    while (cursor.sentence > target.sentence) await this.press('moving', 'previousSentence');
    await this.moveTo(({ key }) => key === target.key);
    await this.contain(due[0]);
    while (cursor.sentence < here) await this.press('moving', 'nextSentence');
    return true;
  }

  /** How many more of the later events this DocTimeRel would mend than spoil. */
  private gainOfRepeating({ key }: ShownEntity, time: string): number {
    const here = this.reviewer.cursor.entitiesHere();
    return here.slice(here.findIndex((entity) => entity.key === key) + 1).reduce((gain, entity) => {
      const [shown, gold] = [
        entity.values.find(({ name }) => name === 'DocTimeRel'),
        this.entities.get(entity.key)?.properties.DocTimeRel,
      ];
      return !shown || shown.confirmed ? gain : gain + Number(gold === time) - Number(gold === shown.value);
    }, 0);
  }

  private async contain({ source }: LinkRef): Promise<void> {
    this.wanted = [extent((this.entities.get(source) as Entity).span)];
    await this.press('links', source === this.lastContainer ? 'putInSameContainer' : 'putInContainer');
    this.lastContainer = source;
  }
}
