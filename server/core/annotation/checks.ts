// What can be wrong with a note's annotations. Real gold files break every rule, so a problem never blocks anything.
import { fitsText, formatSpan, spanText, type Span } from '../text/span';
import {
  canonicalKey,
  entityKey,
  idNumber,
  isTime,
  resolveLinks,
  taskOfId,
  type Annotations,
  type Entity,
  type LinkRef,
  type Mention,
  type ResolvedLink,
} from './annotations';
import { sayLink } from './linkForms';
import { baseType, crossesDocTime } from './linkTypes';
import { TimeOrder } from './order';

export type ProblemCode =
  | 'bad-span'
  | 'misaligned'
  | 'dangling-link'
  | 'cycle'
  | 'contradiction'
  | 'self-link'
  | 'duplicate-link'
  | 'duplicate-entity'
  | 'same-id-number'
  | 'missing-doctimerel'
  | 'before-after'
  | 'alink-on-time'
  | 'doctimerel-date'
  | 'before-dates'
  | 'date-order'
  | 'two-dates'
  | 'outdated-value'
  | 'no-dates';

export interface Problem {
  readonly code: ProblemCode;
  readonly severity: 'error' | 'warning' | 'info';
  readonly message: string;
  /** The annotations concerned, and the spans of the entities among them or at their ends. */
  readonly entities: readonly Entity[];
  readonly links: Annotations['links'];
  readonly spans: readonly Span[];
  /** The DocTimeRels, or the time's values, that would mend it, the likeliest first. */
  readonly allowed?: readonly string[];
}

type Name = (entity: Entity) => string;

export function problem(
  code: ProblemCode,
  severity: Problem['severity'],
  message: string,
  entities: readonly Entity[],
  links: readonly ResolvedLink[] = [],
): Problem {
  const spans = [...entities, ...links.flatMap(({ source, target }) => [target, source])].map(({ span }) => span);
  return { code, severity, message, entities, links: links.map(({ link }) => link), spans };
}

export function cutsWord(span: Span, text: string): boolean {
  const inWord = (offset: number): boolean => offset > 0 && /^\p{L}\p{L}$/u.test(text.slice(offset - 1, offset + 1));
  return span.some(({ start, end }) => inWord(start) || inWord(end) || /^\s|\s$/.test(text.slice(start, end)));
}

/** A warning if the offsets seem to belong to another version of the text. A few odd spans are normal. */
export function misalignment({ entities }: Annotations, text: string): string | undefined {
  const inside = entities.filter(({ span }) => fitsText(span, text));
  const cutting = (version: string): number => inside.filter(({ span }) => cutsWord(span, version)).length;
  const count = cutting(text);
  if (count < 2 || count < 0.2 * inside.length) {
    const outside = entities.length - inside.length;
    return outside > 1 && outside > inside.length / 4
      ? `${outside} of ${entities.length} spans lie outside the text, which may have been cut short or replaced.`
      : undefined;
  }
  const otherLineEnds = text.includes('\r\n') ? text.replaceAll('\r\n', '\n') : text.replaceAll('\n', '\r\n');
  const cause =
    cutting(otherLineEnds) < count / 2
      ? "the note's line ends changed since it was annotated"
      : 'the text changed since it was annotated, or its offsets were counted another way';
  return `${count} of ${inside.length} spans cut through words. The likely cause is that ${cause}.`;
}

function repeats<T>(items: readonly T[], keyOf: (item: T) => string | number): [first: T, repeat: T][] {
  const seen = new Map<string | number, T>();
  return items.flatMap((item) => {
    const first = seen.get(keyOf(item));
    if (first === undefined) seen.set(keyOf(item), item);
    return first === undefined ? [] : [[first, item]];
  });
}

function entityProblems({ entities, links }: Annotations, text: string | undefined, name: Name): Problem[] {
  const valid = ({ span }: Entity): boolean =>
    text === undefined ? span.every(({ start, end }) => start < end) : fitsText(span, text);
  const badSpan = (entity: Entity): string =>
    `Entity ${entity.id} has the span ${formatSpan(entity.span)}, which ${text === undefined ? 'is not a range' : `is not within the note's ${text.length} characters`}.`;
  const merged = (a: { id: string }, b: { id: string }): string =>
    `${a.id} and ${b.id} have the same number, so Anafora would merge them.`;
  return [
    ...entities
      .filter((entity) => !valid(entity))
      .map((entity) => problem('bad-span', 'error', badSpan(entity), [entity])),
    ...repeats(entities, ({ id }) => idNumber(id)).map(([a, b]) =>
      problem('same-id-number', 'warning', merged(a, b), [b, a]),
    ),
    ...repeats(links, ({ id }) => idNumber(id)).map(([a, b]) => ({
      ...problem('same-id-number', 'warning', merged(a, b), []),
      links: [b, a],
    })),
    ...repeats(entities.filter(valid), entityKey).map(([a, b]) =>
      problem('duplicate-entity', 'warning', `${name(b)} is marked twice as ${b.type}.`, [b, a]),
    ),
    ...entities
      .filter(({ type, properties }) => type === 'EVENT' && !properties.DocTimeRel)
      .map((entity) => problem('missing-doctimerel', 'info', `The event ${name(entity)} has no DocTimeRel.`, [entity])),
  ];
}

function danglingLinks({ entities, links }: Annotations): Problem[] {
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  return links.flatMap((link) => {
    // A cross-document file links to the entities of other tasks.
    const isElsewhere = (id: string): boolean => ![taskOfId(link.id), ''].includes(taskOfId(id));
    const missing = [link.source, link.target].filter((id) => !byId.has(id) && !isElsewhere(id));
    if (missing.length === 0) return [];
    const message = `Relation ${link.id} ${missing[0] ? `points to ${missing[0]}, which does not exist` : 'lacks an end'}.`;
    return [
      {
        ...problem('dangling-link', 'error', message, []),
        links: [link],
        spans: [link.source, link.target].flatMap((id) => byId.get(id) ?? []).map(({ span }) => span),
      },
    ];
  });
}

export function isAspectOfTime(kind: string, ...ends: Mention[]): boolean {
  return kind === 'ALINK' && ends.some(({ type }) => isTime(type));
}

function linkProblems(links: readonly ResolvedLink[], name: Name): Problem[] {
  const say = ({ source, link, target }: ResolvedLink): string => sayLink(link, name(source), name(target));
  const problems = repeats(links, ({ ref }) => canonicalKey(ref)).map(([, repeat]) =>
    problem('duplicate-link', 'warning', `${say(repeat)} is stated twice.`, [], [repeat]),
  );

  for (const resolved of links) {
    if (isAspectOfTime(resolved.link.kind, resolved.source, resolved.target))
      problems.push(
        problem('alink-on-time', 'warning', `${say(resolved)}: an ALINK joins two events, not a time.`, [], [resolved]),
      );
  }

  type Step = LinkRef & { resolved: ResolvedLink };
  // Cycles are sought within each type as well, so that a contradiction elsewhere cannot hide one.
  const [order, byType] = [new TimeOrder<Step>(), new Map<string, TimeOrder<Step>>()];
  for (const resolved of links.filter(({ link }) => link.kind === 'TLINK')) {
    const step = { resolved, ...resolved.ref };
    const ownType = byType.get(baseType(step.type)) ?? new TimeOrder<Step>();
    byType.set(baseType(step.type), ownType);
    const cycle = ownType.contradiction(step);
    const chain = (cycle ?? order.contradiction(step))?.map((each) => each.resolved);
    if (!cycle) ownType.add(step);
    if (!chain) order.add(step);
    else if (chain.length === 0)
      problems.push(
        problem(
          'self-link',
          ['CONTAINS', 'BEFORE'].includes(baseType(step.type)) ? 'error' : 'warning',
          `${say(resolved)} links an entity to itself.`,
          [],
          [resolved],
        ),
      );
    else if (cycle)
      problems.push(
        problem(
          'cycle',
          'error',
          `${baseType(step.type)} cycle: ${[...chain, resolved].map(say).join('; ')}.`,
          [],
          [resolved, ...chain],
        ),
      );
    else
      problems.push(
        problem(
          'contradiction',
          'warning',
          `${say(resolved)} contradicts ${chain.map(say).join('; ')}.`,
          [],
          [resolved, ...chain],
        ),
      );

    if (crossesDocTime(resolved.source.properties.DocTimeRel, step.type, resolved.target.properties.DocTimeRel)) {
      problems.push(
        problem(
          'before-after',
          'warning',
          `${say(resolved)} links an event BEFORE the document time with one AFTER it.`,
          [],
          [resolved],
        ),
      );
    }
  }
  return problems;
}

/** Quotes the note only where `quote` is set; otherwise it names ids and spans. */
export function namer(text: string | undefined, quote: boolean): Name {
  return ({ id, span }) =>
    quote && text && fitsText(span, text) ? `“${spanText(span, text)}”` : `${id} (${formatSpan(span)})`;
}

/** The problems that can be found without reading dates. The text is optional. */
export function findProblems(annotations: Annotations, text?: string, quote: boolean = false): Problem[] {
  const name = namer(text, quote);
  const misaligned = text === undefined ? undefined : misalignment(annotations, text);
  return [
    ...(misaligned ? [problem('misaligned', 'warning', misaligned, [])] : []),
    ...entityProblems(annotations, text, name),
    ...danglingLinks(annotations),
    ...linkProblems(resolveLinks(annotations), name),
  ];
}
