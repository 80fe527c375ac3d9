import type { Mention } from './annotations';

/** The DOCTIME that a THYME header declares. */
export function docTimeOf(text: string): Mention | undefined {
  const match = /^(\s*\[meta\s[^\]\r\n]*?\bstart_date=")([^"\r\n]+)"/i.exec(text);
  return match
    ? { type: 'DOCTIME', span: [{ start: match[1].length, end: match[1].length + match[2].length }] }
    : undefined;
}
