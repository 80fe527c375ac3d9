// Before and after, on the annotator's own sentences: what the old model got wrong there, and what the new one says.
import {
  canonicalKey,
  entityKey,
  parseEntityKey,
  tlinkRefs,
  type LinkRef,
  type Mention,
} from '../../core/annotation/annotations';
import { likeliestValues } from '../../core/annotation/candidates';
import { TimeOrder } from '../../core/annotation/order';
import { groupBy, uniqueBy } from '../../core/base/collections';
import { sentenceAt, sentencesOf } from '../../core/text/sentences';
import { extent, spanText, type Range } from '../../core/text/span';
import { unwantedEntities, unwantedLinks } from '../../model/live/mistakes';
import { isModelled } from '../../model/network/labels';
import type { LabelledNote } from '../../model/network/targets';
import type { Predictor } from '../../model/runtime/predictor';
import { withContext } from '../../model/training/context';
import type { Example, RetrainReport } from './report';

const MOST_NOTES = 20;
const MOST_MENDED = 5;
const MOST_UNMENDED = 2;
/** Of a long sentence, this many characters are shown on each side of the words. */
const MARGIN = 80;

interface Mistake extends Pick<Example, 'about' | 'wanted'> {
  readonly key: string;
  readonly at: Range;
  readonly suggested: string;
}

async function mistakesOf(model: Predictor, note: LabelledNote): Promise<Mistake[]> {
  const { name, text, annotations } = note;
  const words = ({ span }: Mention): string => `“${spanText(span, text)}”`;
  const onEntity = (entity: Mention, property: string, wanted: string, suggested: string): Mistake => {
    const about = property ? `${property} of ${words(entity)}` : words(entity);
    return { key: entityKey(entity) + property, at: extent(entity.span), about, wanted, suggested };
  };

  const { mentions } = await model.tag(text);
  const found = new Set(mentions.map(entityKey));
  const entities = annotations.entities.filter(({ type }) => isModelled(type));
  const { context = [] } = await withContext(note, model);
  const given = [...entities, ...context].map(({ type, span }) => ({ type, span }));
  const prediction = await model.annotate(name, text, given);
  const links = prediction.links();
  const order = new TimeOrder(links);
  const onLink = (link: LinkRef, wanted: string, suggested: string): Mistake => {
    const [source, target] = [link.source, link.target].map(parseEntityKey);
    const about = `${words(source)} ${link.type} ${words(target)}`;
    return { key: canonicalKey(link), at: extent(target.span), about, wanted, suggested };
  };
  return [
    ...unwantedEntities(note, mentions).map((mention) => onEntity(mention, '', 'not marked', mention.type)),
    ...entities.flatMap((entity) =>
      found.has(entityKey(entity)) ? [] : onEntity(entity, '', entity.type, 'not marked'),
    ),
    ...entities.flatMap((entity) =>
      Object.entries(likeliestValues(prediction.relating.properties[entityKey(entity)])).flatMap(
        ([property, value]) => {
          const wanted = entity.properties[property];
          return wanted && wanted !== value ? onEntity(entity, property, wanted, value) : [];
        },
      ),
    ),
    ...unwantedLinks(note, links, model.model.config.labels).map((link) => onLink(link, 'no link', 'linked')),
    ...tlinkRefs(annotations).flatMap((link) => (order.implies(link) ? [] : onLink(link, 'linked', 'no link'))),
  ];
}

function quoted({ text }: LabelledNote, { start, end }: Range): Example['sentence'] {
  const sentences = sentencesOf(text);
  const sentence = sentences[sentenceAt(sentences, start)];
  const [from, to] = [Math.max(sentence.start, start - MARGIN), Math.min(sentence.end, end + MARGIN)];
  const [before, after] = [from > sentence.start ? '…' : '', to < sentence.end ? '…' : ''];
  return [before + text.slice(from, start), text.slice(start, end), text.slice(end, to) + after];
}

/** The examples are the commonest corrections, each from another sentence, with some that are not mended yet. */
export async function beforeAndAfter(
  old: Predictor,
  next: Predictor,
  corrections: readonly LabelledNote[],
): Promise<Pick<RetrainReport, 'mistakes' | 'examples'>> {
  const notes = corrections.slice(-MOST_NOTES);
  const mistakes = { notes: notes.length, before: 0, after: 0 };
  const changes: (Mistake & { note: LabelledNote; after: string })[] = [];
  for (const note of notes) {
    const [before, after] = [await mistakesOf(old, note), await mistakesOf(next, note)];
    const left = new Map(after.map(({ key, suggested }) => [key, suggested]));
    changes.push(...before.map((mistake) => ({ ...mistake, note, after: left.get(mistake.key) ?? mistake.wanted })));
    [mistakes.before, mistakes.after] = [mistakes.before + before.length, mistakes.after + after.length];
  }
  const commonest = (isMended: boolean, most: number): Example[] => {
    const own = changes.filter(({ after, wanted }) => (after === wanted) === isMended);
    const kinds = groupBy(own, ({ about, wanted }) => about.toLowerCase() + wanted).sort((a, b) => b.length - a.length);
    const examples = kinds.slice(0, 3 * most).map(([{ note, at, about, wanted, suggested, after }]) => {
      return { note: note.name, sentence: quoted(note, at), about, wanted, before: suggested, after };
    });
    return uniqueBy(examples, ({ sentence }) => sentence.join('')).slice(0, most);
  };
  return { mistakes, examples: [...commonest(true, MOST_MENDED), ...commonest(false, MOST_UNMENDED)] };
}
