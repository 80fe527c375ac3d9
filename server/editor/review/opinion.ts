// What the model makes of a disagreement. It is asked only on request, so that it does not lead the adjudicator.
import type { EntityDispute, LinkDispute } from '../../core/adjudication/rulings';
import { canonicalKey, entityKey, type Entity } from '../../core/annotation/annotations';
import type { Relating, Tagging } from '../../core/annotation/candidates';
import { typeWords } from '../../core/editing/disputeWording';
import { linkWords, nameOf, percent, valueWords } from '../../core/editing/wording';
import type { ActionContext } from './actionContext';
import { focusedDispute } from './adjudication';

/** The model reports nothing below a floor of its own. */
function chance(score: number | undefined): string {
  return score === undefined ? 'unlikely' : percent(score);
}

function onLinks({ refs }: LinkDispute, { links }: Relating): (string | undefined)[] {
  const scores = new Map(links.map((link) => [canonicalKey(link), link.score]));
  return refs.map((ref) => ref && `“${linkWords(ref)}” ${chance(scores.get(canonicalKey(ref)))}`);
}

function onEntity(
  entity: Entity,
  { names, isUnmarked, match }: EntityDispute,
  text: string,
  { mentions, nearMisses }: Tagging,
  values: Relating['properties'][string] = {},
): string {
  const found = [...mentions, ...nearMisses].find((mention) => entityKey(mention) === entityKey(entity));
  const span = `${typeWords(entity.type)} “${nameOf(entity, text)}” ${chance(found?.score)}`;
  const said = names
    .filter((name) => match.kind !== 'missing' && entity.properties[name] && name in values)
    .map((name) => `${valueWords(entity.properties[name], name)} ${chance(values[name][entity.properties[name]])}`);
  return [...(isUnmarked ? [span] : []), ...said].join(', ');
}

export async function askModel(ctx: ActionContext): Promise<string> {
  const { item, dispute } = focusedDispute(ctx);
  const { suggester, view, context } = ctx.note;
  const { text, sentences, dating, contest } = context;
  const ask = { within: sentences[item.sentence], dating };
  await suggester.describe();
  const mentions = view.entities.map(({ type, span }) => ({ type, span }));
  const [tagging, relating] = [await suggester.tag(text, ask), await suggester.relate(text, mentions, ask)];
  const opinions =
    'refs' in dispute
      ? onLinks(dispute, relating)
      : dispute.entities.map((each) => each && onEntity(each, dispute, text, tagging, relating.properties[item.key]));
  const said = opinions.flatMap((words, side) => (words ? [`${contest?.annotators[side]}'s ${words}`] : []));
  return said.length > 0 ? `The model: ${said.join('; ')}.` : 'The model does not judge that value.';
}
