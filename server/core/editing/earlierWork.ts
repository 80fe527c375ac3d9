// A person's labels of a patient's earlier notes, as suggestions for the sentences that were copied forward from those.
import {
  entityKey,
  givenValues,
  resolveLinks,
  VALUE,
  type Entity,
  type EntityKey,
  type LinkRef,
} from '../annotation/annotations';
import type { Coverage } from '../annotation/coverage';
import type { Annotations } from '../annotation/annotations';
import { isId } from '../annotation/pointers';
import { sentenceKeys, visibleOffsets } from '../text/copies';
import { sentenceAt } from '../text/sentences';
import { extent, type Range } from '../text/span';
import type { Copy, NoteContext, ProposedEntity } from './view';

/** An entity apart from its note: its ranges count the visible characters of its sentence. */
interface Placed extends Pick<Entity, 'type' | 'span' | 'properties'> {
  readonly sentenceKey: string;
  readonly sentence: number;
}

interface Labelled {
  readonly sentence: number;
  readonly entities: Placed[];
  readonly links: (Pick<LinkRef, 'kind' | 'type'> & { readonly ends: readonly Placed[] })[];
  readonly hasLinks: boolean;
  /** False if an entity runs past its end. */
  isWhole: boolean;
}

export interface Carried {
  readonly entities: readonly ProposedEntity[];
  readonly links: readonly LinkRef[];
  readonly copies: readonly Copy[];
}

export class EarlierWork {
  private readonly bySentence = new Map<string, Labelled>();

  /** Takes its reviewed sentences. A note that is added later has the last word. */
  add({ text, sentences }: NoteContext, annotations: Annotations, coverage: Coverage): void {
    const keys = sentenceKeys(text, sentences);
    const labelled = sentences.map((range, sentence): Labelled => {
      return { sentence, entities: [], links: [], hasLinks: coverage.hasRead(range, true), isWhole: true };
    });
    const placed = new Map<Entity, Placed>();
    for (const entity of sentences.length > 0 ? annotations.entities : []) {
      const sentence = sentenceAt(sentences, extent(entity.span).start);
      const offsets = visibleOffsets(text, sentences[sentence]);
      const span = entity.span.map(({ start, end }) => ({
        start: offsets.indexOf(start),
        end: offsets.indexOf(end - 1),
      }));
      const values = Object.entries(givenValues(entity.properties)).filter(([, value]) => !isId(value));
      const own = {
        type: entity.type,
        span,
        properties: Object.fromEntries(values),
        sentence,
        sentenceKey: keys[sentence],
      };
      if (span.some(({ start, end }) => start < 0 || end < 0)) labelled[sentence].isWhole = false;
      else labelled[sentence].entities.push(own);
      placed.set(entity, own);
    }
    for (const { ref, source, target } of sentences.length > 0 ? resolveLinks(annotations) : []) {
      const ends = [source, target].map((end) => placed.get(end) as Placed);
      labelled[Math.max(...ends.map(({ sentence }) => sentence))].links.push({ kind: ref.kind, type: ref.type, ends });
    }
    for (const [i, range] of sentences.entries())
      if (coverage.hasRead(range, false)) this.bySentence.set(keys[i], labelled[i]);
  }

  carriedTo({ text, sentences, withLinks }: NoteContext): Carried {
    const keys = this.bySentence.size > 0 ? sentenceKeys(text, sentences) : [];
    const spanIn = (sentence: number, { span }: Placed): Range[] => {
      const offsets = visibleOffsets(text, sentences[sentence]);
      return span.map(({ start, end }) => ({ start: offsets[start], end: offsets[end] + 1 }));
    };
    const carried = { entities: [] as ProposedEntity[], links: [] as LinkRef[], copies: [] as Copy[] };
    const marked = new Set<EntityKey>();
    for (const [sentence, key] of keys.entries()) {
      const earlier = this.bySentence.get(key);
      if (!earlier || (withLinks && !earlier.hasLinks)) continue;
      const timeValues: Record<EntityKey, string> = {};
      for (const entity of earlier.entities) {
        const { [VALUE]: value, ...properties } = entity.properties;
        const mention = { type: entity.type, span: spanIn(sentence, entity) };
        carried.entities.push({ ...mention, properties, source: 'earlier note' });
        marked.add(entityKey(mention));
        if (value) timeValues[entityKey(mention)] = value;
      }
      // A link's other end must be in a copy too, as many sentences back as it was.
      const keyOf = (end: Placed): EntityKey | undefined => {
        const there = sentence + end.sentence - earlier.sentence;
        const found =
          keys[there] === end.sentenceKey ? entityKey({ type: end.type, span: spanIn(there, end) }) : undefined;
        return found && marked.has(found) ? found : undefined;
      };
      const links = earlier.links.flatMap(({ kind, type, ends }) => {
        const [source, target] = ends.map(keyOf);
        return source && target ? [{ kind, source, type, target }] : [];
      });
      carried.links.push(...links);
      carried.copies.push({ sentence, isWhole: earlier.isWhole && links.length === earlier.links.length, timeValues });
    }
    return carried;
  }
}
