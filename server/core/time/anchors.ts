// Finds the earlier time that "four days later" or "POD 2" counts from.
import { addTo } from '../base/collections';
import { firstEndingAfter } from '../text/span';
import type { Expression } from './expression';
import { BIRTH, type PlacedTime, type Story } from './story';

export interface ToldTime extends PlacedTime {
  readonly expression?: Expression;
}

/** How a note speaks of the events that days are counted from. */
const LANDMARKS: readonly (readonly [named: RegExp, told: RegExp])[] = [
  [
    /\b(?:surgery|operation|procedure)\b/,
    /\b(?:surgery|operation|procedure|operated|operating room|\w{3,}(?:ectomy|otomy|ostomy|plasty|pexy)|resection|repair|transplant\w*|replacement|bypass|cabg|orif|excision)\b/gi,
  ],
  [/\b(?:admission|hospitali[sz]ation)\b/, /\b(?:admi(?:t|tted|ssion)|hospitali[sz]\w+)\b/gi],
  [/\b(?:presentation|presenting)\b/, /\b(?:presented|admitted)\b/gi],
  [/\b(?:delivery|birth)\b/, /\b(?:deliver(?:y|ed)|gave birth|ca?esarean|c-section)\b/gi],
];
/** Words that refer back to a landmark, and do not tell of a new one. */
const GENERAL = /^(?:surgery|operation|procedure|admission|hospitali[sz]ation|delivery)$/i;
const MOST_SENTENCES = 150;
const MOST_ASIDES = 8;
const LONGEST_SENTENCE = 2000;

function toldAs(event: string): RegExp | undefined {
  const words = event
    .split(/[ -]/)
    .filter((word) => /^[a-z]{3,}$/.test(word) && !/^(?:the|her|his|their|this|that)$/.test(word));
  const landmark = LANDMARKS.find(([named]) => named.test(words.slice(0, 2).join(' ')));
  return landmark?.[1] ?? (words[0] ? new RegExp(`\\b${words[0].slice(0, 7)}\\w*`, 'gi') : undefined);
}

function movesTheStory({ entity, expression, wording }: ToldTime): boolean {
  if (entity.type === 'DOCTIME' || BIRTH.test(wording.before)) return false;
  if (expression?.kind === 'fixed') return /^(?:PAST|FUTURE)/.test(expression.value);
  return expression ? expression.kind !== 'clock' : ['', 'DATE'].includes(wording.timeClass);
}

/** "That time" is never today, and each "a year earlier" counts from the same time, not from the one before. */
function isAside({ expression: last }: ToldTime, { expression: next }: ToldTime): boolean {
  if (last?.kind !== 'offset') return false;
  if (next?.kind === 'same') return last.from === 'document' && last.way === 0 && last.amount[0][1] === 'day';
  return next?.kind === 'offset' && next.way === -1 && last.way === -1 && last.from === 'story';
}

export class Anchors {
  private readonly previous = new Map<ToldTime, ToldTime | undefined>();
  private readonly bySentence = new Map<number, ToldTime[]>();

  /** The times are in reading order. */
  constructor(
    private readonly story: Story,
    times: readonly ToldTime[],
  ) {
    let last: ToldTime | undefined;
    for (const time of times) {
      this.previous.set(time, last);
      if (!movesTheStory(time)) continue;
      addTo(this.bySentence, time.sentence, time);
      last = time;
    }
  }

  /** The last time that was told, in this paragraph or in the two sentences before. */
  inStory(time: ToldTime): ToldTime | undefined {
    let last = this.previous.get(time);
    for (let steps = 0; last && isAside(last, time) && steps < MOST_ASIDES; steps++) last = this.previous.get(last);
    return last && (last.paragraph === time.paragraph || time.sentence - last.sentence <= 2) ? last : undefined;
  }

  /** A time of day belongs to the day that follows it at once, or else to the last one of its sentence. */
  dayOf({ sentence, range }: ToldTime): ToldTime | undefined {
    const days = this.bySentence.get(sentence) ?? [];
    const next = firstEndingAfter(
      days.map((day) => day.range),
      range.start,
    );
    const isAdjacent =
      next < days.length && /^[\s,]*(?:on|of)?\s*$/.test(this.story.text.slice(range.end, days[next].range.start));
    return days[isAdjacent ? next : next - 1];
  }

  /** The time that is told beside the event's last mention. An undated mention of a new event ends the search. */
  ofEvent(time: ToldTime, event: string): ToldTime | undefined {
    const told = toldAs(event);
    const { text, sentences } = this.story;
    const undated = new Set<string>();
    for (let i = time.sentence; told && i >= Math.max(0, time.sentence - MOST_SENTENCES); i--) {
      const end = Math.min(sentences[i].end, time.range.start);
      const start = Math.max(sentences[i].start, end - LONGEST_SENTENCE);
      const mention = [...text.slice(start, end).matchAll(told)].at(-1);
      if (!mention) continue;
      const word = mention[0].toLowerCase();
      const beside = (this.bySentence.get(i) ?? []).filter(({ range }) => range.start < time.range.start);
      const distance = ({ range }: ToldTime): number =>
        Math.min(
          Math.abs(range.start - start - mention.index - word.length),
          Math.abs(range.end - start - mention.index),
        );
      const dated = beside
        .filter(({ expression }) => !expression || !('from' in expression) || typeof expression.from === 'string')
        .sort((a, b) => distance(a) - distance(b))
        .at(0);
      if (dated) return [...undated].every((other) => other === word) ? dated : undefined;
      if (!GENERAL.test(word) && beside.length === 0) undated.add(word);
    }
    return undefined;
  }
}
