// What the starter must get right in text that is unlike prose. None of these sentences is in its corpus.
import { beforeAll, expect, test } from 'vitest';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { spanText } from '../../server/core/text/span';
import { countWords } from '../../server/core/text/words';
import { sayLinks } from '../support/files';

let predictor;
beforeAll(async () => {
  predictor = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu');
});

async function suggest(text) {
  const annotations = (await predictor.annotate('note', text)).annotations();
  const wordsOf = (isWanted) => annotations.entities.filter(isWanted).map(({ span }) => spanText(span, text));
  return {
    all: wordsOf(() => true),
    having: (name, value) => wordsOf(({ properties }) => properties[name] === value),
    times: wordsOf(({ type }) => type !== 'EVENT'),
    links: sayLinks(annotations, text),
    when: (word) => annotations.entities.find(({ span }) => spanText(span, text) === word).properties.DocTimeRel,
  };
}

test('a masked date is one time, and a masked name or place is nothing', async () => {
  const { all, times } = await suggest(
    'The drain was removed on [**2177-8-21**]. On [**8-23**] he vomited. He was referred by Dr. [**First Name (NamePattern1) 2004**] to [**Hospital3 1987**].',
  );
  expect(times.map((time) => time.replace(/^\[\*\*(.*)\*\*\]$/, '$1'))).toEqual(['2177-8-21', '8-23']);
  expect(all.filter((words) => /Name|Hospital|2004|1987/.test(words))).toEqual([]);
});

test('scores, ratios and doses are not dates', async () => {
  const { times } = await suggest(
    'BP 132/84. Headache was 8/10 at first and 4/10 after ibuprofen. Acuity is 20/30. Tumor was present in 2/11 nodes. She got 1500 mL of fluid. She was last seen on 4/12/2018.',
  );
  expect(times).toEqual(['4/12/2018']);
});

test('an examination holds its findings, though they run on for more than a window', async () => {
  const findings = [
    'Constitutional: She is sitting up in the chair by the window, and is in no acute distress.',
    'Eyes: The pupils are of the same size on both sides, and there is no icterus.',
    'Neck: There is no lymphadenopathy on the left side or on the right side of the neck.',
    'Respiratory: There is no wheezing in the upper or the lower fields of either lung.',
    'Cardiovascular: There is a soft murmur at the left border of the sternum.',
    'Abdomen: There is no tenderness in any of the four quadrants of the abdomen.',
    'Extremities: There is mild edema around both of the ankles.',
  ];
  expect(countWords(findings.slice(0, -1).join(' '))).toBeGreaterThan(90);
  const { links } = await suggest(`PHYSICAL EXAM\n\n${findings.join('\n')}`);
  expect(links).toEqual(expect.arrayContaining(['EXAM CONTAINS distress', 'EXAM CONTAINS edema']));
});

test("an event with no tense takes its DocTimeRel from its date's side of the note's own", async () => {
  const on = async (date) => (await suggest(`Date of service: 06/15/2020\n\nColonoscopy ${date}.`)).when('Colonoscopy');
  expect([await on('03/02/2020'), await on('09/02/2020')]).toEqual(['BEFORE', 'AFTER']);
});

test('starting and stopping are ALINKs', async () => {
  const { links } = await suggest('We will start lisinopril. She stopped smoking last year. Continue metformin.');
  expect(links).toEqual(
    expect.arrayContaining([
      'start INITIATES lisinopril',
      'stopped TERMINATES smoking',
      'Continue CONTINUES metformin',
    ]),
  );
});

test('a range gives a start and an end, and a birth date holds nothing', async () => {
  const { links } = await suggest('Name: Ruiz, A   DOB: 07/19/1958   MRN: 55120\n\nIrinotecan 2/3/2020 - 5/11/2020');
  expect(links.toSorted()).toEqual(['Irinotecan BEGINS-ON 2/3/2020', 'Irinotecan ENDS-ON 5/11/2020']);
});

test("a relative's treatment is not the patient's, and a form's answers are read", async () => {
  const story = await suggest('Her aunt had chemotherapy for lymphoma. She has a cough.');
  expect(story.having('Experiencer', 'FAMILY')).toEqual(['chemotherapy', 'lymphoma']);
  const form = await suggest('Seizures: No\nAsthma: Yes\nGout: No');
  expect(form.having('Polarity', 'NEG')).toEqual(['Seizures', 'Gout']);
});

test.each([
  [
    'another language',
    'Der Garten hinter dem Haus war im Sommer voller Blumen, und die Kinder spielten dort bis zum Abend. Der Patient klagt über Schmerzen im rechten Knie und kann kaum noch Treppen steigen.',
  ],
  ['another script', 'Пациент жалуется на боль в груди и одышку при ходьбе. 患者は三日前から発熱と咳が続いている。'],
  [
    'a table of numbers',
    Array.from({ length: 20 }, (_, i) => [i + 1, 4.1 + i, 138 - i, 17 * i, 0.25 * i].join('\t')).join('\n'),
  ],
])('%s gets few suggestions', async (_, text) => {
  const { all, links } = await suggest(text);
  expect(all.length + links.length).toBeLessThanOrEqual(countWords(text) / 8);
});
