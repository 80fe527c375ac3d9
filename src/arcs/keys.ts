// Names a pressed key as the key bindings do, whatever the keyboard's layout.

export interface Key {
  readonly key: string;
  /** What it types, if anything. */
  readonly character?: string;
}

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'keyCode' | 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'> &
  Partial<Pick<KeyboardEvent, 'getModifierState'>>;

/** Latin layouts put these signs on other keys, so they are named by what they type. */
const SIGNS = new Map(Object.entries({ ',': ',', '.': '.', '<': 'shift+,', '>': 'shift+.', '?': '?', ' ': 'space' }));
const POSITIONS = new Map(Object.entries({ Comma: ',', Period: '.' }));
const NAMED = /^(?:Enter|Escape|Backspace|Delete|F8|Arrow\w+)$/;
/** Dvorak and Colemak have these signs where QWERTY has letters, and those letters elsewhere. */
const MOVED_SIGNS = /^(?:KeyQ['"]|Key[PZ][;:])$/;

/** The name of a key that needs no `shift+`, since what it types already tells. */
function typedName({ key, code, keyCode, shiftKey, altKey }: Press): string | undefined {
  if (/^\d$/.test(key)) return key;
  // AZERTY's digits need Shift, and Thai has letters in their place.
  if (code.startsWith('Digit') && !shiftKey && !altKey) return code.slice(-1);
  // Hebrew swaps < and >, and Arabic types the Latin comma and full stop with Shift. AZERTY's full stop is on Comma.
  if (POSITIONS.has(code) && !(code === 'Comma' && key === '.')) return undefined;
  // Shift+M types ? in both Thai and AZERTY. Only the old key code tells them apart.
  if (code === `Key${String.fromCharCode(keyCode)}`) return undefined;
  return code === 'Slash' && shiftKey && /^\P{ASCII}/u.test(key) ? '?' : SIGNS.get(key);
}

/** A Latin letter names its key. Any other letter, vowel mark or sign stands for what QWERTY has in its place. */
function baseName(press: Press): string | undefined {
  const { key, code } = press;
  if (NAMED.test(key)) return key.replace('Arrow', '').toLowerCase();
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  if (/^\w{2}/.test(key) || MOVED_SIGNS.test(code + key) || press.getModifierState?.('AltGraph')) return undefined;
  return /^Key(.)$/.exec(code)?.[1].toLowerCase() ?? POSITIONS.get(code);
}

/** Whether an input method has this key for the word that it is composing. Safari tells only by the key code. */
export function isComposing({ isComposing, keyCode }: Pick<KeyboardEvent, 'isComposing' | 'keyCode'>): boolean {
  return isComposing || keyCode === 229;
}

/** Undefined for a key that the page has no use for. */
export function keyOf(press: Press): Key | undefined {
  const { key, shiftKey, altKey } = press;
  const command = press.ctrlKey || press.metaKey;
  const character = [...key].length === 1 && !command ? key : undefined;
  const unshifted = typedName(press);
  const name = unshifted ?? baseName(press);
  if (name === undefined) return character ? { key: '', character } : undefined;
  return {
    key: `${command ? 'ctrl+' : ''}${altKey ? 'alt+' : ''}${shiftKey && !unshifted ? 'shift+' : ''}${name}`,
    character,
  };
}

/** `Shift+X` */
export function keyLabel(key: string): string {
  return key
    .replace('shift+,', '<')
    .replace('shift+.', '>')
    .replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}
