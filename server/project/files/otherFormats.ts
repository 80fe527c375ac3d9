// Files that lie among notes without being notes, and what to do with each instead.
import { extname } from 'node:path';

interface Format {
  readonly advice: string;
  readonly extensions: string;
  /** Recognises it under any name, from its bytes read as Latin-1. */
  readonly content?: RegExp;
}

const FORMATS: readonly Format[] = [
  {
    advice:
      'Markup is not a note. Save the note\'s text as a .txt file, import HTML with "Set Up Project", or name Anafora XML as <note>.<schema>.<annotator>.completed.xml.',
    extensions: 'xml tml sgml xmi html htm xhtml',
    content: /^(?:\xEF\xBB\xBF)?\s*(?:<\?xml\s|<!DOCTYPE\s|<([\w:]+)[\s>][^]*<\/\1>\s*$)/i,
  },
  {
    advice:
      'A table is not a note. Save each note in it as a .txt file of its own, or import it with "Set Up Project".',
    extensions: 'csv tsv xls xlsx ods json jsonl ndjson parquet',
  },
  {
    advice:
      'A word processor\'s file or a PDF is not a note. Save it as plain text, or import RTF with "Set Up Project".',
    extensions: 'doc docx odt rtf pages pdf',
    // eslint-disable-next-line no-control-regex -- the signature of a zip file, such as Word's
    content: /^(?:\{\\rtf|%PDF-|PK\x03\x04|\xD0\xCF\x11\xE0)/,
  },
  {
    advice: 'Annotations in the format of brat are not read. Import their folder with "Set Up Project".',
    extensions: 'ann',
  },
];

/** `report.2019` and `scan.v1.2` have none. */
export function extensionOf(name: string): string {
  return /^\.([a-z][a-z\d]{0,9})$/i.exec(extname(name))?.[1].toLowerCase() ?? '';
}

/** Undefined if nothing says that the file is in another format. */
export function adviceOnFormat(name: string, bytes?: Buffer): string | undefined {
  const content = bytes?.toString('latin1') ?? '';
  const byName = FORMATS.find(({ extensions }) => extensions.split(' ').includes(extensionOf(name)));
  return (byName ?? FORMATS.find((format) => format.content?.test(content)))?.advice;
}
