import { parseMarkup } from '../../server/annotation/markup';
import { NO_DECISIONS } from '../../server/annotation/work';
import { sentencesOf } from '../../server/text/sentences';
import { storyOf } from '../../server/time/dateChecks';
import { readTimes } from '../../server/time/reader';

/** The value of each time in some markup, in a note of Sunday 10 March 2019 unless `dating` says otherwise. */
export function valuesOf(markup, dating = {}) {
  const { text, annotations } = parseMarkup(markup);
  const note = { text, sentences: sentencesOf(text), dating: { tableDate: '2019-03-10', ...dating } };
  const story = storyOf(note, annotations);
  const { times } = readTimes(story, note.dating, NO_DECISIONS);
  return story.entities.filter(({ key }) => times.has(key)).map(({ key }) => times.get(key).value);
}
