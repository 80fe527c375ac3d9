// Who said what, in words.
import type { Side } from '../adjudication/differences';
import type { Contest, Dispute, EntityDispute, LinkDispute } from '../adjudication/rulings';
import { VALUE } from '../annotation/annotations';
import { drawnSide } from './takeSide';
import { linkPhrase, linkWords, nameOf, valueWords } from './wording';

export interface DisputeWords {
  /** Short, to stand on the item. */
  readonly label: string;
  /** What each of the two has. */
  readonly sides: readonly [string, string];
  /** Whether both have something there, so that the label gives both. */
  readonly isTwoSided: boolean;
  /** The values that the label speaks of. */
  readonly names: readonly string[];
}

const NOTHING = 'nothing';

export function typeWords(type: string): string {
  return type === 'TIMEX3' ? 'time' : type.toLowerCase();
}

function sayValue(name: string, value: string | undefined): string {
  if (!value) return `no ${name}`;
  if (name === VALUE) return value;
  return value === 'N/A' ? `${name} n/a` : valueWords(value, name);
}

function sayEntity({ match, entities, names, isUnmarked }: EntityDispute, side: Side, text: string): string {
  const entity = entities[side];
  if (!entity) return NOTHING;
  const words = `“${nameOf(entity, text, 24)}”`;
  if (match.kind === 'missing' || match.kind === 'type' || !entities[1 - side])
    return `${typeWords(entity.type)} ${words}`;
  const values = names.map((name) => sayValue(name, entity.properties[name]));
  return [...(isUnmarked ? [words] : []), ...values].join(', ');
}

function sayDisputedLink({ match, refs }: LinkDispute, side: Side, text: string): string {
  const ref = refs[side];
  return ref ? linkPhrase({ ref, form: match.sides[side]?.link.form }, text, 24) : 'no link';
}

/** As read along the arc that is drawn. */
function linkLabel({ refs: [drawn, other] }: LinkDispute, side: Side): string {
  const ref = side === 0 ? drawn : other;
  return ref ? `${linkWords(ref)}${ref.source === drawn?.source ? '' : ', reversed'}` : '';
}

export function disputeWords(dispute: Dispute, { annotators }: Contest, text: string): DisputeWords {
  const say = (side: Side): string =>
    'refs' in dispute ? sayDisputedLink(dispute, side, text) : sayEntity(dispute, side, text);
  const sides = [say(0), say(1)] as const;
  const [first, second] = 'refs' in dispute ? dispute.refs : dispute.entities;
  if (!first || !second)
    return { label: `only ${annotators[drawnSide(dispute)]}`, sides, isTwoSided: false, names: [] };
  const [a, b] = 'refs' in dispute ? [linkLabel(dispute, 0), linkLabel(dispute, 1)] : sides;
  return {
    label: `${annotators[0]}: ${a} | ${annotators[1]}: ${b}`,
    sides,
    isTwoSided: true,
    names: 'refs' in dispute ? [] : dispute.names,
  };
}
