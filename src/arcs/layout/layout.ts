// From a drawing and the widths of its words to geometry. Nothing here depends on what is confirmed.
import { addTo } from '../../../server/core/base/collections';
import type { Drawing, DrawnEntity, DrawnLink } from '../../../server/protocol';
import { startsParagraph } from '../../../server/core/text/sentences';
import { isEntity, isLink } from '../items';
import { LANE_HEIGHT, PORT_WIDTH, routeLinks, trunkName, type Anchor, type LabelWidth } from './arcs';
import { LABEL_HEIGHT, labelRect, NARROWEST, WORD_HEIGHT, type Layout, type Measure, type Row } from './geometry';
import { setRows, type Needs } from './rows';
import { runsOf, tokensOf } from './tokens';

export const VALUE_SEPARATOR = ' · ';
/** The name of the part of a label that says who said what. */
export const DISPUTE = 'dispute';
const ROW_GAP = 9;
const PARAGRAPH_GAP = 14;
const ARROW_ROOM = 26;

/** The words under an entity. One that lacks a value which has no default asks for it. */
export function labelParts(
  { menus }: Drawing,
  { type, values, dispute }: DrawnEntity,
): { name: string; words: string; confirmed?: boolean }[] {
  const first = menus[type]?.at(0) ?? [];
  const isLacking =
    first.length > 0 && !first.some(({ isDefault }) => isDefault) && !values.some(({ name }) => name === first[0].name);
  const lacking = isLacking
    ? [{ name: '', words: first[0].name === 'DocTimeRel' ? 'when?' : `${first[0].name}?` }]
    : [];
  const kind = type === 'EVENT' || type === 'TIMEX3' ? [] : [{ name: '', words: type.toLowerCase(), confirmed: true }];
  if (!dispute) return [...kind, ...lacking, ...values];
  const agreed = values.filter(({ name }) => !dispute.names.includes(name));
  return [...kind, ...agreed, { name: DISPUTE, words: dispute.label, confirmed: true }];
}

function needsByKey(
  drawing: Drawing,
  links: readonly DrawnLink[],
  measure: Measure,
  labelWidth: LabelWidth,
): Map<string, Needs> {
  const ports = new Map<string, Set<string>>();
  const apart = new Map<string, Map<string, number>>();
  const trunks = new Map<string, string[]>();
  for (const link of links) {
    const { source, target } = link;
    ports.set(source, (ports.get(source) ?? new Set<string>()).add(trunkName(link)));
    ports.set(target, (ports.get(target) ?? new Set<string>()).add(link.key));
    if (link.type === 'CONTAINS' && !link.dispute) continue;
    const distance = labelWidth(link, true) + ARROW_ROOM;
    // Its label lies between its target and the source, or the trunk's next branch.
    for (const other of [source, ...(trunks.get(trunkName(link)) ?? [])]) {
      apart.set(other, (apart.get(other) ?? new Map<string, number>()).set(target, distance));
      apart.set(target, (apart.get(target) ?? new Map<string, number>()).set(other, distance));
    }
    addTo(trunks, trunkName(link), target);
  }
  const needs = drawing.items.filter(isEntity).map((entity): [string, Needs] => {
    const words = labelParts(drawing, entity).map((part) => part.words);
    return [
      entity.key,
      {
        box: PORT_WIDTH * Math.min(12, 1 + (ports.get(entity.key)?.size ?? 0)),
        label: words.length > 0 ? measure(words.join(VALUE_SEPARATOR), 'label') : 0,
        apart: apart.get(entity.key) ?? new Map(),
      },
    ];
  });
  return new Map(needs);
}

/** A sentence under review always has room for one lane and one line of values, so that a first mark moves nothing. */
function stack(rows: readonly Row[], { text, sentences }: Drawing): number {
  let y = 0;
  for (const [i, row] of rows.entries()) {
    const least = sentences[row.sentence].state === 'passed' ? 0 : 1;
    if (row.sentence !== rows[i - 1]?.sentence && startsParagraph(text, sentences, row.sentence)) y += PARAGRAPH_GAP;
    row.top = y;
    row.textTop = y + ROW_GAP + LANE_HEIGHT * Math.max(least, row.lanes);
    const labelEnds = row.labels.map((label) => labelRect(label, row).y + LABEL_HEIGHT);
    row.bottom = y = Math.max(row.textTop + WORD_HEIGHT + 1 + least * LABEL_HEIGHT, ...labelEnds) + 2;
  }
  return y;
}

export function layOut(drawing: Drawing, measure: Measure, available: number): Layout {
  const width = Math.max(NARROWEST, available);
  const entities = drawing.items.filter(isEntity);
  const tokens = tokensOf(drawing, entities);
  const links = tokens.length > 0 ? drawing.items.filter(isLink) : [];
  const labelWidth: LabelWidth = ({ words, dispute }, isNamed) =>
    measure(`${isNamed ? words : ''} ${dispute?.label ?? '00%'}`.trim(), 'label') + 4;
  const needs = needsByKey(drawing, links, measure, labelWidth);
  const rows = setRows(tokens, runsOf(tokens, entities), ({ key }) => needs.get(key) as Needs, measure, width);

  const anchors = new Map<string, Anchor>();
  rows.forEach((row, rowNumber) => {
    for (const box of row.boxes) if (box.range === 0 && box.opens) anchors.set(box.entity.key, { box, row, rowNumber });
  });
  const drawArcs = routeLinks(links, anchors, labelWidth);
  const height = stack(rows, drawing);
  return { width, height, rows, arcs: drawArcs(), rowOf: new Map([...anchors].map(([key, { row }]) => [key, row])) };
}
