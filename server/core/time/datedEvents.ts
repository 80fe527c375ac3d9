// Carries dates from times to events: down CONTAINS links, across BEGINS-ON, ENDS-ON and OVERLAP, and from a verb to its ALINK's event.
import { isTime, type EntityKey, type LinkRef } from '../annotation/annotations';
import { baseType, isContainment } from '../annotation/linkTypes';
import { addTo } from '../base/collections';
import type { Readings } from './reader';
import type { Marked, Story } from './story';
import { periodOf, type Period } from './value';

/** As the ChemoTimelines task names them. */
export type Relation = 'contains-1' | 'begins-on' | 'ends-on';

export interface DatedEvent {
  readonly event: Marked;
  readonly relation: Relation;
  readonly value: string;
  readonly period: Period;
  readonly time: EntityKey;
  /** The event only OVERLAPs the date, as it does each date of a list, so it may go on outside it. */
  readonly isPartial?: boolean;
  /** The link that reaches the event. It is absent from a time's own date. */
  readonly link?: LinkRef;
  readonly from?: DatedEvent;
}

type Step = readonly [link: LinkRef, to: EntityKey, relation: Relation];

const BOUNDS = new Map<string, Relation>([
  ['BEGINS-ON', 'begins-on'],
  ['ENDS-ON', 'ends-on'],
]);
const PHASES = new Map<string, Relation>([
  ['INITIATES', 'begins-on'],
  ['REINITIATES', 'begins-on'],
  ['TERMINATES', 'ends-on'],
  ['CONTINUES', 'contains-1'],
]);
/** More than this many dates from an event's containers is a tangle of links, and would cost quadratic time. */
const MOST_DATES = 8;

function covers(outer: Period, inner: Period): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** From the event back to its time. */
export function stepsOf(dated: DatedEvent): DatedEvent[] {
  const steps = [];
  for (let step: DatedEvent | undefined = dated; step; step = step.from) steps.push(step);
  return steps;
}

function verbOf(link: LinkRef | undefined): EntityKey | undefined {
  return link && PHASES.has(link.type) ? link.source : undefined;
}

/** By entity, times included. A date that holds a sharper one of the same relation, from the same verb, is left out. */
export function datedEvents({ entities, links }: Story, readings: Readings): Map<EntityKey, DatedEvent[]> {
  const byKey = new Map(entities.map((entity) => [entity.key, entity]));
  const [onward, overlapping] = [new Map<EntityKey, Step[]>(), new Map<EntityKey, Step[]>()];
  for (const link of links) {
    const { source, type, target } = link;
    const [bound, phase] = [BOUNDS.get(type), PHASES.get(type)];
    if (isContainment(link)) addTo(onward, source, [link, target, 'contains-1']);
    else if (phase) addTo(onward, source, [link, target, phase]);
    else if (bound) {
      const isBackwards = periodOf(readings.times.get(source)?.value) !== undefined;
      addTo(onward, isBackwards ? source : target, [link, isBackwards ? target : source, bound]);
    } else if (baseType(type) === 'OVERLAP') {
      const [time, event] = readings.times.has(source) ? [source, target] : [target, source];
      if (!readings.times.has(event)) addTo(overlapping, time, [link, event, 'contains-1']);
    }
  }

  const own = entities.flatMap((event): DatedEvent[] => {
    const read = readings.times.get(event.key)?.value;
    const value = read === 'PRESENT_REF' ? readings.documentDate : read;
    const period = periodOf(value);
    return value && period ? [{ event, relation: 'contains-1', value, period, time: event.key }] : [];
  });
  const found = new Map<EntityKey, DatedEvent[]>(own.map((dated) => [dated.event.key, [dated]]));
  const spread = (time: DatedEvent, first: readonly Step[] = []): void => {
    const queue = [time];
    for (const from of queue) {
      for (const [link, to, relation] of from === time ? first : (onward.get(from.event.key) ?? [])) {
        const [event, verb, known] = [byKey.get(to), verbOf(link), found.get(to) ?? []];
        // What begins with a duration begins when that does, and a verb that begins on a date happens on it.
        const isHeld = from.relation === 'contains-1' || (isTime(from.event.type) && from.relation === relation);
        const passes = from === time || verb || (isHeld && !from.isPartial && known.length < MOST_DATES);
        const isKnown = (other: DatedEvent): boolean =>
          other.relation === relation && verbOf(other.link) === verb && covers(from.period, other.period);
        if (!event || !passes || known.some(isKnown)) continue;
        const dated = { ...from, event, relation, link, from };
        addTo(found, to, dated);
        queue.push(dated);
      }
    }
  };
  const length = ({ period }: DatedEvent): number => +period.end - +period.start;
  own.sort((a, b) => length(a) - length(b));
  for (const time of own) spread(time, onward.get(time.event.key));
  // These come last, since a date that an event only overlaps must not keep its container's from what it holds.
  for (const time of own) spread({ ...time, isPartial: true }, overlapping.get(time.event.key));
  return found;
}
