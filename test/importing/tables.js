// Writes tables, imports them, and reads the project back.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { importNotes } from '../../server/project/exchange/formats';
import { Project } from '../../server/project/project';
import { put, scratch, snapshot } from '../support/files';

export const csv = (rows, options) => Papa.unparse(rows, options);
export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** `sheets` has the rows of each, by its name. */
export const xlsx = (sheets) =>
  writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: 'dd/mm/yyyy' }))).toBuffer();

export const attachment = (text, contentType = 'text/plain') => ({
  attachment: { contentType, data: Buffer.from(text).toString('base64') },
});

export const documentReference = (id, patient, text, more) => ({
  resourceType: 'DocumentReference',
  id,
  subject: { reference: `Patient/${patient}` },
  content: [attachment(text)],
  ...more,
});

export async function imported(content, { name = 'export.csv', out = join(scratch(), 'out'), ...options } = {}) {
  const result = await importNotes(put(join(scratch(), name), content), out, options);
  return { ...result, out, files: snapshot(out) };
}

/** The message, once it is seen that nothing was written. */
export async function refusalOf(content, options) {
  const out = join(scratch(), 'out');
  const { message } = await imported(content, { ...options, out }).catch((error) => error);
  expect(existsSync(out)).toBe(false);
  return message;
}

export function notesIn({ out }) {
  return Project.open([out]).notes.map(({ name, patient, dating, notePath }) => ({
    name,
    patient,
    date: dating.tableDate,
    text: readFileSync(notePath, 'utf8'),
  }));
}

export const textsIn = (result) => Object.fromEntries(notesIn(result).map(({ name, text }) => [name, text]));
