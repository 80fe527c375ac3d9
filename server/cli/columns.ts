// Plain text for a terminal.

/** A control character in a user's text could move the cursor or recolour the screen. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

/** Words are set to the left and numbers to the right, as the first row under the titles has them. */
export function columns(titles: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const lines = [titles, ...rows].map((cells) => cells.map((cell) => printable(String(cell))));
  const widths = titles.map((_, i) => lines.reduce((widest, cells) => Math.max(widest, cells[i].length), 0));
  const pad = (cell: string, i: number): string =>
    typeof rows[0][i] === 'number' ? cell.padStart(widths[i]) : cell.padEnd(widths[i]);
  return rows.length === 0 ? '' : lines.map((cells) => `${cells.map(pad).join('  ').trimEnd()}\n`).join('');
}
