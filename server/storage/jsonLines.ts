// Our own JSON Lines files: a header with the format's version, and then a record to a line.
import type * as z from 'zod';
import { describeIssue } from '../core/base/errors';
import { LIMITS, readBytes, unreadable } from './files';

export function readJsonLines<H, R>(path: string, header: z.ZodType<H>, record: z.ZodType<R>): H & { records: R[] } {
  const lines = new TextDecoder().decode(readBytes(path, LIMITS.xmlBytes)).trimEnd().split('\n');
  const parse = <T>(schema: z.ZodType<T>, line: number): T => {
    try {
      return schema.parse(JSON.parse(lines[line]));
    } catch (error) {
      const fault = error instanceof SyntaxError ? 'is not JSON' : `is damaged (${describeIssue(error)})`;
      throw unreadable(path, `line ${line + 1} ${fault}`, error);
    }
  };
  return { ...parse(header, 0), records: lines.flatMap((line, i) => (i > 0 && line.trim() ? [parse(record, i)] : [])) };
}

export function jsonLines(lines: readonly object[]): string {
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
