import type { EntityKey } from '../annotation/annotations';
import { Refusal } from '../base/refusal';
import { isLink, type Item, type ShownEntity, type ShownLink } from '../editing/view';
import type { OpenNote } from '../session/openNote';
import type { Cursor } from './cursor';
import type { Prompter } from './prompter';

/** What an action works with. */
export interface Scene {
  readonly note: OpenNote;
  readonly cursor: Cursor;
  readonly prompter: Prompter;
  /** `container` is the key of the one that something was last put in. */
  readonly memory: { container?: EntityKey; lastAction?: string };
}

/** May return a line for the status bar. */
export type Handler = (scene: Scene) => string | void | Promise<string | void>;

export function focusedItem({ cursor }: Scene): Item {
  if (!cursor.item) throw new Refusal('Nothing is marked in this sentence.');
  return cursor.item;
}

export function focusedEntity(scene: Scene): ShownEntity {
  focusedItem(scene);
  return scene.cursor.entity as ShownEntity;
}

export function focusedLink(scene: Scene): ShownLink {
  const item = focusedItem(scene);
  if (!isLink(item)) throw new Refusal('Move to a link first.');
  return item;
}
