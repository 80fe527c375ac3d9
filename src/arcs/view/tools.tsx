// The buttons and small menus that a click opens. Pointing opens none, since it would take a click meant for what it covers.
// Tab passes them over, as it does the ticks, so that Enter stays with the sentence. Each has a key.
import type { JSX } from 'preact';
import {
  ACTIONS,
  type Action,
  type Drawing,
  type DrawnEntity,
  type DrawnLink,
  type Place,
} from '../../../server/protocol';
import { isLink, isPending, itemOf, itemsIn, placeOf } from '../items';
import { boxRect, labelRect, right, type Layout, type Point, type Row } from '../layout/geometry';
import { classes } from './classes';
import { Floating, type Anchor } from './floating';
import { rectsOf } from './overlays';
import type { Props } from './page';
import type { Pointing } from './pointer';

/** Between the pointer and the buttons of an arc. */
const CLEAR = 7;

type Tool = readonly [label: string, title: string, action: Action];

interface ToolsProps extends Pick<Props, 'push'> {
  readonly drawing: Drawing;
  readonly layout: Layout;
}

function Buttons({ tools, at, push }: Pick<Props, 'push'> & { tools: readonly Tool[]; at: Place }): JSX.Element {
  return (
    <>
      {tools.map(([label, title, action]) => (
        <button key={title} tabIndex={-1} title={title} aria-label={title} onClick={() => push({ action, at })}>
          {label}
        </button>
      ))}
    </>
  );
}

/** The key, the name and the action of each side of an adjudication. */
export function sidesIn({ between }: Drawing): { key: string; name: string; action: Action }[] {
  const actions = ['takeFirst', 'takeSecond'] as const;
  return (between ?? []).map((name, i) => ({ key: ACTIONS[actions[i]].key, name, action: { name: actions[i] } }));
}

function decisions(item: DrawnEntity | DrawnLink, drawing: Drawing): Tool[] {
  const { dispute } = item;
  if (dispute) return sidesIn(drawing).map(({ name, action }, i) => [name, `${name}: ${dispute.sides[i]}`, action]);
  const reject: Tool = ['✗', item.confirmed ? 'Delete' : 'Reject', { name: 'reject' }];
  return isPending(item) ? [['✓', 'Accept', { name: 'accept' }], reject] : [reject];
}

function LinkTools({ drawing, link, point, push }: ToolsProps & { link: DrawnLink; point: Point }): JSX.Element {
  const siblings = itemsIn(drawing, link.sentence).filter(
    (other) => isLink(other) && other.source === link.source && other.type === 'CONTAINS' && !other.confirmed,
  );
  const tools: Tool[] = [
    ...decisions(link, drawing),
    ['⇄', 'Reverse', { name: 'reverse' }],
    ['type', 'Change the type', { name: 'retype' }],
  ];
  if (siblings.length > 1 && siblings.includes(link))
    tools.push(['✗ all', "Reject this container's links in the sentence", { name: 'rejectContainer' }]);
  return (
    <Floating x={point.x - 22} top={point.y - CLEAR} bottom={point.y + CLEAR} side="above">
      <Buttons tools={tools} at={placeOf(link)} push={push} />
    </Floating>
  );
}

function ValueMenu({
  drawing,
  entity,
  beside,
  push,
}: ToolsProps & { entity: DrawnEntity; beside: Anchor }): JSX.Element {
  const at = placeOf(entity);
  const held = (name: string): string | undefined => entity.values.find((value) => value.name === name)?.value;
  const more: Tool[] = [
    ['more…', 'Set any property', { name: 'setProperty' }],
    ['type…', 'Change the type', { name: 'retype' }],
  ];
  if (entity.anchor) more.unshift(['anchor…', 'Choose what it counts from (Shift+A)', { name: 'chooseAnchor' }]);
  if (entity.isTime) more.unshift(['value…', 'Type its value (Shift+T)', { name: 'typeValue' }]);
  if (held('DocTimeRel'))
    more.unshift(['same for the rest', 'Give this DocTimeRel to the rest of the sentence', { name: 'sameDocTimeRel' }]);
  return (
    <Floating {...beside} side="below" kind="menu">
      {(drawing.menus[entity.type] ?? []).map((values) => (
        <div key={values[0]?.name}>
          {values.map(({ name, value, words, isDefault }) => (
            <button
              key={value}
              tabIndex={-1}
              title={`${name}: ${value}`}
              class={classes({ held: held(name) ? held(name) === value : isDefault })}
              onClick={() => push({ action: { name: 'setValue', property: name, value }, at })}
            >
              {words}
            </button>
          ))}
        </div>
      ))}
      <div>
        <Buttons tools={more} at={at} push={push} />
      </div>
    </Floating>
  );
}

export function ItemTools(props: ToolsProps & { clicked: Pointing }): JSX.Element | null {
  const { drawing, layout, clicked, push } = props;
  const item = itemOf(drawing, (clicked.hit.link ?? clicked.hit.entity)?.key);
  if (!item || drawing.lock) return null;
  if (isLink(item)) return <LinkTools {...props} link={item} point={clicked.point} />;
  const row = layout.rowOf.get(item.key) as Row;
  const label = row.labels.find(({ entity }) => entity === item);
  if (clicked.hit.on === 'value' && label) {
    const { x, y, height } = labelRect(label, row);
    return <ValueMenu {...props} entity={item} beside={{ x: x - 12, top: row.textTop, bottom: y + height }} />;
  }
  const box = row.boxes.find(({ entity }) => entity === item);
  const tools: Tool[] = label
    ? decisions(item, drawing)
    : [...decisions(item, drawing), ['…', 'Set a property', { name: 'setProperty' }]];
  return box ? (
    <Floating x={right(box) - 14} top={boxRect(box, row).y} bottom={row.bottom} side="above">
      <Buttons tools={tools} at={placeOf(item)} push={push} />
    </Floating>
  ) : null;
}

export function SelectionTools({ drawing, layout, place, push }: ToolsProps & { place: Place }): JSX.Element | null {
  const last = place.selections?.at(-1);
  const rect = last && rectsOf(layout.rows, last).at(-1);
  if (!rect || drawing.lock) return null;
  const tools: Tool[] = [
    ['event', 'Mark an event (E)', { name: 'markEvent' }],
    ['time', 'Mark a time (T)', { name: 'markTime' }],
    ['other…', 'Mark an entity of any type (M)', { name: 'markOther' }],
  ];
  return (
    <Floating x={rect.x} top={rect.y} bottom={rect.y + rect.height + 1} side="below">
      <Buttons tools={tools} at={place} push={push} />
    </Floating>
  );
}
