import type { CodeLens, Command } from 'vscode-languageserver';
import { addTo } from '../../core/base/collections';
import type { Edit } from '../../core/editing/edits';
import type { ShownLink } from '../../core/editing/view';
import { linkTitle } from '../../core/editing/wording';
import { withoutIcons } from '../../protocol';
import { extent } from '../../core/text/span';
import { COMMANDS, type Surface } from './surface';

/** Lenses never wrap, so a row is cut to what fits a laptop's editor. */
const ROW_CHARACTERS = 100;
const SEPARATOR = ' | '.length;
const MORE = '+999 more'.length;
const END_CHARACTERS = 18;
const TO_REVIEW = 'Go to this link in the review view';

function linkCommands({ uri, text }: Surface, link: ShownLink): Command[] {
  const title = withoutIcons(linkTitle(link, text, END_CHARACTERS));
  const show = {
    title: link.confirmed ? `${title} (confirmed)` : title,
    tooltip: TO_REVIEW,
    command: COMMANDS.show,
    arguments: [uri, link.key],
  };
  const button = (label: string, tooltip: string, edit: Edit): Command => ({
    title: label,
    tooltip,
    command: COMMANDS.edit,
    arguments: [uri, edit],
  });
  return link.confirmed
    ? [show]
    : [
        show,
        button('✓', 'Accept', { op: 'accept', keys: [link.key] }),
        button('✗', 'Reject', { op: 'reject', keys: [link.key] }),
      ];
}

function row(surface: Surface, links: readonly ShownLink[]): Command[] {
  const commands: Command[] = [];
  let width = 0;
  for (const [i, link] of links.entries()) {
    const next = linkCommands(surface, link);
    width += next.reduce((sum, { title }) => sum + title.length + SEPARATOR, 0);
    if (i > 0 && width + (i < links.length - 1 ? MORE : 0) > ROW_CHARACTERS) {
      return [
        ...commands,
        {
          title: `+${links.length - i} more`,
          tooltip: TO_REVIEW,
          command: COMMANDS.show,
          arguments: [surface.uri, link.key],
        },
      ];
    }
    commands.push(...next);
  }
  return commands;
}

/** A row of links above each line: suggestions first, and in the note itself the confirmed ones after them. */
export function codeLenses(surface: Surface): CodeLens[] {
  const { view, layout } = surface;
  const byLine = new Map<number, ShownLink[]>();
  for (const link of [
    ...view.links.filter(({ confirmed }) => !confirmed),
    ...view.links.filter(({ confirmed }) => confirmed && !layout.isReview),
  ]) {
    const { line } = layout.position(extent(link.later.span).start);
    addTo(byLine, line, link);
  }
  return [...byLine].flatMap(([line, links]) => {
    const start = { line, character: 0 };
    return row(surface, links).map((command) => ({ range: { start, end: start }, command }));
  });
}
