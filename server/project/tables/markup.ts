// The words and lines of a note in HTML or RTF. This is bundled apart, for its libraries, and so imports nothing of ours.
import { compile, type FormatCallback } from 'html-to-text';
import type { FeatureHandler } from 'rtf-stream-parser/dist/src/features/types';
import type { ProcessTokensGlobalState } from 'rtf-stream-parser/dist/src/ProcessTokens.types';
import { Tokenize, type Token } from 'rtf-stream-parser/dist/src/tokenize';
import { ToPlainText } from 'rtf-stream-parser/dist/src/ToPlainText';

const TAG = /<\/?([a-z][\w:]*)(?:\s[^<>]*)?\/?>/gi;
const HTML_TAG =
  /^(?:p|br|hr|div|span|font|[abius]|em|strong|su[bp]|pre|h[1-6]|[ou]l|li|table|t[rdh]|tbody|thead|img|style|body|section)$/i;

/** A plain note may have `<NAME>` or `<5 mm`, or one stray `<br>` among lines of its own. */
function isHtml(text: string): boolean {
  if (/^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^]*?-->\s*)?<(?:!doctype html|html|head|body)\b/i.test(text)) return true;
  const tags = [...text.matchAll(TAG)];
  if (!tags.some(([tag]) => /^<(?:\/|br)/i.test(tag))) return false;
  const startsWithTag = text.slice(0, tags[0].index).trim() === '';
  if (startsWithTag && /^(?:p|div|span|table|pre)$/i.test(tags[0][1])) return true;
  return tags.every(([, name]) => HTML_TAG.test(name)) && !/[^>\s][ \t]*[\r\n]+\s*[^<\s]/.test(text);
}

const tableCell: FormatCallback = (cell, walk, builder) => {
  if (cell.parent?.children.find(({ name }) => name === 'td' || name === 'th') !== cell) builder.addLiteral('\t');
  walk(cell.children, builder);
};
const LINE = { format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } };

const htmlText = compile({
  wordwrap: false,
  formatters: { tableCell },
  selectors: [
    ...['head', 'title', 'style', 'script', 'img', 'del'].map((selector) => ({ selector, format: 'skip' })),
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'blockquote'].map((selector) => ({ selector, format: 'paragraph' })),
    ...['table', 'caption', 'tr', 'hr', 'dt', 'dd'].map((selector) => ({ selector, ...LINE })),
    ...['td', 'th'].map((selector) => ({ selector, format: 'tableCell' })),
    { selector: 'a', format: 'inline' },
    { selector: 'ul', options: { itemPrefix: '- ' } },
  ],
});

/** Destinations that hold no words of the note. */
const NOT_TEXT = ['info', 'pict', 'object', 'fldinst', 'listtable', 'listoverridetable', 'revtbl'];
/** The code pages whose names do not start with `windows-`. */
const ENCODINGS: Record<string, string> = {
  cp932: 'sjis',
  cp936: 'gbk',
  cp949: 'euc-kr',
  cp950: 'big5',
  cp10000: 'mac',
};

/** Becomes a tab, except at the end of a row. */
const CELL_END = '\uFFFF';

type RtfState = ProcessTokensGlobalState & { _state: { isHidden?: boolean; isDeleted?: boolean } };

/** The library is made for mail. It would run a table's cells together, and keep pictures and deleted words. */
const NOTE_FEATURES: FeatureHandler<RtfState> = {
  controlHandlers: {
    ...Object.fromEntries(
      Object.entries({
        cell: CELL_END,
        nestcell: CELL_END,
        row: '\n',
        sect: '\n',
        page: '\n',
        emspace: ' ',
        enspace: ' ',
        _: '-',
      }).map(([word, text]) => [word, (rtf: RtfState) => (rtf._pushOutput(text), true as const)]),
    ),
    v: ({ _state }, { param }) => void (_state.isHidden = param !== 0),
    deleted: ({ _state }, { param }) => void (_state.isDeleted = param !== 0),
    plain: ({ _state }) => void (_state.isHidden = _state.isDeleted = false),
  },
  outputDataFilter: ({ _state: { isHidden, isDeleted, allDestinations } }) =>
    isHidden || isDeleted || NOT_TEXT.some((name) => allDestinations?.[name]) || undefined,
};

function rtfText(rtf: string): string {
  const fail = (error?: unknown): void => {
    if (error) throw new Error('The RTF is damaged.', { cause: error });
  };
  const [tokens, pieces] = [new Tokenize(), [] as string[]];
  const reader = new ToPlainText({
    replaceSymbolFontChars: true,
    // Unless it is streaming, Node 20 and 22 read Windows-1252 as Latin-1.
    decode: (bytes, page) =>
      new TextDecoder(ENCODINGS[page] ?? page.replace('cp', 'windows-')).decode(bytes, { stream: true }),
    // Of its warnings, only those about braces mean that words are missing.
    warn: (warning) => fail(warning.includes('closing bracket')),
  });
  reader._featureHandlers.unshift(NOTE_FEATURES);
  tokens.push = (token: Token) => (reader._transform(token, undefined, fail), true);
  reader.push = (piece: string) => pieces.push(piece) > 0;
  // The library reads bytes, and a database has already decoded these.
  const ascii = rtf.replace(
    /[\x80-\uFFFF]+/g,
    (run) => `{\\uc0${run.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0)}`)}}`,
  );
  tokens._transform(Buffer.from(ascii), undefined, fail);
  tokens._flush(fail);
  reader._flush(fail);
  return pieces.join('').replaceAll('\r\n', '\n').replaceAll(`${CELL_END}\n`, '\n').replaceAll(CELL_END, '\t');
}

/** Plain text comes back as it is, and damaged markup as undefined. A raised digit gets a `^`, or 10⁹ would be 109. */
export function plainText(text: string): string | undefined {
  const isRtf = /^\s*\{\\rtf/.test(text);
  if (!isRtf && !isHtml(text)) return text;
  try {
    const plain = isRtf
      ? rtfText(text.trim().replace(/(?<=\d)(?=\}?\{?\\super -?\d)/g, '^'))
      : htmlText(text.replace(/(?<=\d)(?=<sup>-?\d)/gi, '^'));
    return plain.replaceAll('\u00A0', ' ').trim();
  } catch {
    return undefined;
  }
}
