import { parseMarkup } from '../../server/core/annotation/markup';
import { NO_DECISIONS } from '../../server/core/annotation/work';
import { sentencesOf } from '../../server/core/text/sentences';
import { storyOf } from '../../server/core/time/dateChecks';
import { readTimes } from '../../server/core/time/reader';

/** The value of each time in some markup, in a note of Sunday 10 March 2019 unless `dating` says otherwise. */
export function valuesOf(markup, dating = {}) {
  const { text, annotations } = parseMarkup(markup);
  const note = { text, sentences: sentencesOf(text), dating: { tableDate: '2019-03-10', ...dating } };
  const story = storyOf(note, annotations);
  const { times } = readTimes(story, note.dating, NO_DECISIONS);
  return story.entities.filter(({ key }) => times.has(key)).map(({ key }) => times.get(key).value);
}
