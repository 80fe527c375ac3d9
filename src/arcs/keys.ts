// Names a pressed key as the key bindings do, whatever the keyboard's layout.

export interface Key {
  readonly key: string;
  /** What it types, if anything. */
  readonly character?: string;
}

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'>;

/** Signs are named by what they type, since layouts put them on other keys. */
const SIGNS = new Map(Object.entries({ ',': ',', '.': '.', '<': 'shift+,', '>': 'shift+.', '?': '?', ' ': 'space' }));
/** Other keys go by their position: AZERTY's digits need Shift, and Cyrillic has no Latin letters. */
const POSITIONS = new Map(Object.entries({ Comma: ',', Period: '.' }));
const NAMED = /^(?:Enter|Escape|Backspace|Delete|F8|Arrow\w+)$/;

function baseName({ key, code }: Press): string | undefined {
  if (NAMED.test(key)) return key.replace('Arrow', '').toLowerCase();
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  return (/^\p{L}$/u.test(key) ? /^Key(.)$/.exec(code)?.[1].toLowerCase() : undefined) ?? POSITIONS.get(code);
}

/** Undefined for a key that the page has no use for. */
export function keyOf(press: Press): Key | undefined {
  const { key, code, shiftKey, altKey } = press;
  const command = press.ctrlKey || press.metaKey;
  const character = [...key].length === 1 && !command ? key : undefined;
  const digit = /^\d$/.test(key) ? key : shiftKey || altKey ? undefined : /^Digit(\d)$/.exec(code)?.[1];
  const unshifted = digit ?? SIGNS.get(key);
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
