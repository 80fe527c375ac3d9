import type { EntityKey } from '../../core/annotation/annotations';
import { Refusal } from '../../core/base/refusal';
import { isLink, type Item, type ShownEntity, type ShownLink } from '../../core/editing/view';
import type { OpenNote } from '../session/openNote';
import type { Range } from '../../core/text/span';
import type { Cursor } from './cursor';
import type { Prompter } from './prompter';

/** What an action works with. */
export interface ActionContext {
  readonly note: OpenNote;
  readonly cursor: Cursor;
  readonly prompter: Prompter;
  /** The text on screen, where the view can offer any word of it. */
  readonly visible?: Range;
  /** `container` is the key of the one that something was last put in, and `fellOn` of the item after the last one rejected. */
  readonly memory: { container?: EntityKey; lastAction?: string; fellOn?: string };
}

/** May return a line for the status bar. */
export type Handler = (ctx: ActionContext) => string | void | Promise<string | void>;

export function focusedItem({ cursor }: ActionContext): Item {
  if (!cursor.item)
    throw new Refusal(
      cursor.itemsHere().length > 0 ? 'Move to a marked word first.' : 'Nothing is marked in this sentence.',
    );
  return cursor.item;
}

export function focusedEntity(ctx: ActionContext): ShownEntity {
  focusedItem(ctx);
  return ctx.cursor.entity as ShownEntity;
}

/** A key that changes an entity also works on a link into it, but not on a disputed one, where it is meant as a ruling. */
export function entityToChange(ctx: ActionContext): ShownEntity {
  const item = focusedItem(ctx);
  if (isLink(item) && ctx.note.view.disputes.has(item.key))
    throw new Refusal(
      'That key changes an entity, and this is a link. Z and Shift+Z take a side, and R changes its type.',
    );
  return focusedEntity(ctx);
}

export function focusedLink(ctx: ActionContext): ShownLink {
  const item = focusedItem(ctx);
  if (!isLink(item)) throw new Refusal('Move to a link first.');
  return item;
}

export const GONE = 'That is no longer there, so nothing was decided.';

export function entityNamed({ note }: ActionContext, key: string): ShownEntity {
  const item = note.view.byKey.get(key);
  if (!item || isLink(item)) throw new Refusal(GONE);
  return item;
}
