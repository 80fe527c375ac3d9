import type { InlayHint } from 'vscode-languageserver';
import { extent } from '../../core/text/span';
import { disputeWords } from '../../core/editing/disputeWording';
import { isLink, type Item } from '../../core/editing/view';
import { linkLabel, valuesLabel } from '../../core/editing/wording';
import type { TextRange } from '../../protocol';
import { COMMANDS, type Surface } from './surface';

/** The keys 1 to 9 and 0 jump to these. */
const NUMBERS = [...'1234567890'].map((digit) => `${digit}›`);

/**
 * After each entity, its values and then its links. The review view shows suggested links too, since a row of lenses
 * cannot hold them all and accepting a sentence must confirm only what was visible.
 */
export function inlayHints({ uri, text, contest, view, layout, sentence }: Surface, range: TextRange): InlayHint[] {
  const [from, to] = [layout.offset(range.start), layout.offset(range.end)];
  const hint = (item: Item): InlayHint[] => {
    const { end } = extent((isLink(item) ? item.later : item).span);
    if (end < from || end > to) return [];
    const dispute = view.disputes.get(item.key);
    const said = dispute && contest && `(${disputeWords(dispute, contest, text).label})`;
    const own = !isLink(item) ? valuesLabel(item) : item.confirmed || layout.isReview ? linkLabel(item, text) : '';
    const value = [own, (own || !isLink(item)) && said].filter(Boolean).join(' ');
    const [title, command] = isLink(item)
      ? ['go to this link in the review view', COMMANDS.show]
      : ['confirm or change a value', COMMANDS.chooseValue];
    // Editors name the command only "Execute Command".
    const tooltip = `Ctrl+click (on a Mac, Cmd+click) to ${title}.`;
    return value
      ? [
          {
            position: layout.position(end),
            label: [{ value, tooltip, command: { title, command, arguments: [uri, item.key] } }],
            paddingLeft: true,
          },
        ]
      : [];
  };
  const numbered = layout.isReview
    ? view.entities.filter((entity) => entity.sentence === sentence).slice(0, NUMBERS.length)
    : [];
  const numbers = numbered.flatMap(({ span }, i) =>
    from <= span[0].start && span[0].start <= to
      ? [{ position: layout.position(span[0].start), label: NUMBERS[i] }]
      : [],
  );
  return [...view.items.flatMap(hint), ...numbers];
}
