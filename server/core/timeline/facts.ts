// What one note says of when its events happened.
import { isTime, linkKey, type EntityKey } from '../annotation/annotations';
import { baseType } from '../annotation/linkTypes';
import { addTo } from '../base/collections';
import type { NoteContext, NoteView, ShownEntity } from '../editing/view';
import { extent, spanText } from '../text/span';
import { datedEvents, stepsOf, type DatedEvent, type Relation } from '../time/datedEvents';
import { valueNamed } from '../time/story';
import { amountOf, lengthOf, periodOf } from '../time/value';

export interface Source {
  readonly note: string;
  readonly path: string;
  readonly key: string;
  readonly start: number;
  readonly end: number;
  /** The note's own date. */
  readonly written?: string;
  /** Whether it gives a vaguer date than the row's. */
  readonly isVaguer?: boolean;
}

export interface Fact {
  /** In lower case, as is `phrase`. */
  readonly event: string;
  readonly phrase: string;
  /** `lasts` is that of an event with a duration, which is then its `value`. */
  readonly relation: Relation | 'lasts';
  readonly value: string;
  /** Milliseconds, with the end exclusive. */
  readonly start: number;
  readonly end: number;
  /** Both are empty while undecided. */
  readonly polarity: string;
  readonly modality: string;
  readonly planned: boolean;
  readonly isRestart: boolean;
  /** Whether people confirmed the event, the time and every link between them. */
  readonly confirmed: boolean;
  /** Whether a person confirmed the value, too. */
  readonly dateConfirmed: boolean;
  readonly sources: readonly Source[];
}

export type NoteName = Pick<Source, 'note' | 'path'>;

export interface ViewedNote extends NoteName {
  readonly context: NoteContext;
  readonly view: NoteView;
  /** Whether a value that nobody confirmed counts: as a suggestion, or as a completed file's default. */
  readonly takesShownValues: boolean;
}

/** The words at which a phrase ends. */
const STOP_WORDS = new Set(
  `a an the this that these those his her their my our its he she they we i patient pt no not any some of in on at to for from by with
  without after before during since until and or but as if then also is are was were be been has have had will would may might can could
  should did does underwent received having s/p give given gave take takes taking took start started begin began continue continues
  stop stopped show shows showed revealed report reports reported denies denied developed recommend need needs get got`.split(
    /\s+/,
  ),
);

/** The event with up to three words before it, such as "left knee replacement". `from` is where the entity before it ends. */
function phraseOf({ span }: ShownEntity, text: string, from: number): string {
  const { start } = extent(span);
  const run = /(?<![\p{L}\p{N}/.-])(?:\p{L}[\p{L}\p{N}/-]*[ \u00A0]){1,3}$/u.exec(
    text.slice(Math.max(from, start - 80), start),
  );
  const words = run?.[0].toLowerCase().trim().split(/\s/) ?? [];
  const own = words.slice(words.findLastIndex((word) => STOP_WORDS.has(word)) + 1);
  return [...own, spanText(span, text).toLowerCase()].join(' ');
}

function phrasesOf({ entities }: NoteView, text: string): Map<EntityKey, string> {
  let from = 0;
  return new Map(
    entities.map((entity) => {
      const phrase = phraseOf(entity, text, from);
      from = extent(entity.span).end;
      return [entity.key, phrase];
    }),
  );
}

class FactReader {
  private readonly dated: Map<EntityKey, DatedEvent[]>;
  private readonly phrases: Map<EntityKey, string>;

  constructor(private readonly note: ViewedNote) {
    const { context, view } = note;
    this.dated = datedEvents(
      { ...context, entities: view.entities, links: view.links.map(({ ref }) => ref) },
      view.readings,
    );
    this.phrases = phrasesOf(view, context.text);
  }

  /** A verb such as "began" speaks only through its ALINK. */
  dates(): Fact[] {
    const { entities, links } = this.note.view;
    const verbs = new Set(links.filter(({ ref }) => ref.kind === 'ALINK').map(({ source }) => source));
    return entities
      .filter((event) => !isTime(event.type) && !verbs.has(event))
      .flatMap((event) => (this.dated.get(event.key) ?? []).map((dated) => this.factOf(event, dated)));
  }

  /** A duration runs from the event's start, or up to its end, or up to the note if the event has gone on until then. */
  durations(): Fact[] {
    const { links, readings } = this.note.view;
    const lengths = new Map<ShownEntity, { value: string; time: EntityKey; confirmed: boolean }[]>();
    for (const { ref, source, target, confirmed } of links) {
      const [time, event] = isTime(source.type) ? [source, target] : [target, source];
      const { value = '' } = readings.times.get(time.key) ?? {};
      const isLength = value.startsWith('P') && valueNamed(time, 'Class')?.value !== 'SET' && !isTime(event.type);
      if (isLength && ['OVERLAP', 'CONTAINS'].includes(baseType(ref.type)))
        addTo(lengths, event, { value, time: time.key, confirmed });
    }
    const now = periodOf(readings.documentDate);
    return [...lengths].flatMap(([event, [{ value, time, confirmed }]]): Fact[] => {
      const length = lengthOf(amountOf(value));
      const bound = (relation: Relation): DatedEvent | undefined =>
        this.dated.get(event.key)?.find((each) => each.relation === relation);
      const [begins, ends] = [bound('begins-on'), bound('ends-on')];
      const end =
        ends?.period.end ?? (valueNamed(event, 'DocTimeRel')?.value === 'BEFORE/OVERLAP' ? now?.end : undefined);
      const start = begins?.period.start ?? (length && end?.minus(length));
      if (!length || !start || (begins && ends)) return [];
      const dateConfirmed = readings.times.get(time)?.confirmed ?? false;
      const common = this.about(event, (begins ?? ends) ? stepsOf((begins ?? ends) as DatedEvent) : []);
      return [
        {
          ...common,
          relation: 'lasts',
          value,
          start: +start,
          end: +start.plus(length),
          confirmed: confirmed && common.confirmed,
          dateConfirmed,
        },
      ];
    });
  }

  private factOf(event: ShownEntity, dated: DatedEvent): Fact {
    const { relation, value, period, time } = dated;
    const dateConfirmed = this.note.view.readings.times.get(time)?.confirmed ?? false;
    return {
      ...this.about(event, stepsOf(dated)),
      relation,
      value,
      start: +period.start,
      end: +period.end,
      dateConfirmed,
    };
  }

  /** In "FOLFOX was not started", the verb has the polarity. */
  private about(
    event: ShownEntity,
    steps: readonly DatedEvent[],
  ): Omit<Fact, 'relation' | 'value' | 'start' | 'end' | 'dateConfirmed'> {
    const { note, path, context, view, takesShownValues } = this.note;
    const phase = steps.find(({ link }) => link?.kind === 'ALINK');
    const speakers = phase?.from ? [phase.from.event, event] : [event];
    const said = (name: string, usual: string): string => {
      const values = speakers.map((speaker) => {
        const { value = usual, confirmed = true } = valueNamed(speaker, name) ?? {};
        return confirmed || takesShownValues ? value : '';
      });
      return values.find((value) => value && value !== usual) ?? (values.includes('') ? '' : usual);
    };
    const keys = [event.key, ...steps.flatMap((step) => [step.event.key, ...(step.link ? [linkKey(step.link)] : [])])];
    return {
      event: spanText(event.span, context.text).toLowerCase(),
      phrase: this.phrases.get(event.key) ?? '',
      polarity: said('Polarity', 'POS'),
      modality: said('ContextualModality', 'ACTUAL'),
      planned: valueNamed(speakers[0], 'DocTimeRel')?.value === 'AFTER',
      isRestart: phase?.link?.type === 'REINITIATES',
      confirmed: keys.every((key) => view.byKey.get(key)?.confirmed),
      sources: [{ note, path, key: event.key, ...extent(event.span), written: view.readings.documentDate }],
    };
  }
}

export function factsOf(note: ViewedNote): Fact[] {
  const reader = new FactReader(note);
  return [...reader.dates(), ...reader.durations()];
}
