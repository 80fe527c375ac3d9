// A note whose text or name changes under its annotations.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseMarkup } from '../../server/core/annotation/markup';
import { spanText } from '../../server/core/text/span';
import { Reviewer } from '../../server/editor/review/reviewer';
import { noticeOf } from '../../server/editor/review/notices';
import { Project } from '../../server/project/project';
import { remarksOn } from '../../server/project/team/remarks';
import { readDecisions } from '../../server/project/work/decisionsFile';
import { recordOfText } from '../../server/project/work/knownText';
import { passageDigester } from '../../server/project/work/noteText';
import {
  adjudicationOf,
  completedByTwo,
  disputes,
  expectLoadable,
  goldOf,
  judging,
  rulesOf,
} from '../support/adjudication';
import { withFault } from '../support/faultyDisk';
import { cli, makeTask, put, readAnnotations, sayEntities, sayLinks, scratch, snapshot } from '../support/files';
import { keyboard, openNote, scriptedModel, shown, suggesting } from '../support/notes';

const LINES = [
  'On {May 3|DATE #d} she came to the clinic, and had a {scan|B #s in:d} of the chest.',
  'It showed no {mass|B neg in:s} in either lung, and none in the liver.',
  'She tells us today that the {pain|O} in her back has not gone away.',
];
const NOTE = `${LINES.join('\n')}\n`;
const ALL = ['May 3', 'scan B', 'May 3 ⊃ scan', 'mass B neg', 'scan ⊃ mass', 'pain O'];
const OWN = 'Temporal-Relation.ann.inprogress';
const ADDED = 'This line was put in by the records office on a later day.\n';
const silent = scriptedModel('');

const change = (path, ...replacement) => put(path, readFileSync(path, 'utf8').replace(...replacement));
const open = (path, settings) => openNote(path, silent, settings);
/** As an earlier release stored it. */
const forgetPassages = (path, name = 'ann') =>
  change(`${path}.${name}.decisions.jsonl`, /"version":3(.*),"fingerprint".*/, '"version":2$1}');

async function reviewed(settings, markup = NOTE) {
  const { note, path } = await suggesting(markup, { settings });
  await keyboard(note)('enter', 'enter', 'enter');
  return { note, path };
}

/** Returns the question that was asked, if any, with its further rows. */
async function resume(note, answer = 'Yes') {
  const asked = [];
  const pick = async (title, choices) => {
    asked.push(title, ...choices.slice(2).map(({ label }) => label));
    return choices.findIndex(({ label }) => label.startsWith(answer));
  };
  await new Reviewer(note, { pick }).act({ name: 'resume' });
  return asked;
}

describe('a changed text', () => {
  test('says where, shows the work on its words meanwhile, and resumes with the note and the old files untouched', async () => {
    const { note, path } = await reviewed();
    const old = snapshot(dirname(path));
    change(path, 'It showed', `${ADDED}It showed`);
    const changed = snapshot(dirname(path));
    note.refresh();
    expect(note.lock.message).toMatch(
      /has changed since it was annotated, in or near line 2\. .*moves every annotation/,
    );
    expect([shown(note), snapshot(dirname(path))]).toEqual([ALL, changed]);

    expect(await resume(note)).toEqual([]);
    expect([note.lock, note.undo()]).toEqual([undefined, false]);
    const again = await open(path);
    expect([again.lock, shown(again), again.view.reviewed]).toEqual([undefined, ALL, [true, false, true, true]]);
    expect(snapshot(dirname(path))).toMatchObject({
      note: changed.note,
      [`note.${OWN}.xml.bak`]: old[`note.${OWN}.xml`],
      'note.ann.decisions.jsonl.bak': old['note.ann.decisions.jsonl'],
    });
  });

  test('asks before it leaves anything behind, and reopens a sentence that lost a link', async () => {
    const { note, path } = await reviewed();
    change(path, 'mass', 'cyst');
    note.refresh();
    expect(shown(note)).toEqual(['May 3', 'scan B', 'May 3 ⊃ scan', 'pain O']);
    expect(await resume(note, 'No')).toEqual([
      expect.stringMatching(/^2 of 6/),
      expect.stringMatching(/^It showed no cyst/),
    ]);
    expect(note.lock.cause).toBe('changed');
    await resume(note);
    expect(note.view.reviewed).toEqual([false, false, true]);
    expect(note.takeNotices()).toEqual([expect.stringMatching(/2 had no place.*kept as .*inprogress.xml.bak/)]);
  });

  test('keeps the words that still stand in a sentence that was edited, and reopens it', async () => {
    const { note, path } = await reviewed();
    change(path, 'the clinic', 'our own clinic');
    change(path, 'She tells', 'She says to');
    note.refresh();
    await resume(note);
    expect([shown(note), note.view.reviewed]).toEqual([ALL, [false, true, false]]);
  });

  test('takes rejections along, and keeps a comment whose sentence is gone', async () => {
    const { note, path } = await suggesting(NOTE);
    await keyboard(note)('enter', 'shift+q', '>Is this denied?', 'shift+j', 'x');
    put(path, parseMarkup([LINES[2], LINES[0]].join('\n')).text);
    note.refresh();
    await resume(note);
    const { rejectedEntities, remarks } = (await open(path)).work.decisions;
    expect(rejectedEntities.map(({ entity }) => entity)).toEqual(['EVENT@28,32']);
    expect([note.context.text.slice(28, 32), remarks.map(({ text }) => text)]).toEqual(['pain', ['Is this denied?']]);
  });

  test.each([
    ['this release', () => undefined],
    ['an earlier release', forgetPassages],
  ])('whose line ends were converted loses nothing of what %s stored, and stays completed', async (_, age) => {
    const { note, path } = await reviewed();
    note.complete();
    age(path);
    change(path, /\n/g, '\r\n');
    const paused = await open(path);
    expect(paused.lock.message).toMatch(/only in its line ends/);
    await resume(paused);
    expect([paused.lock.cause, shown(paused), paused.view.reviewed]).toEqual(['completed', ALL, [true, true, true]]);
  });

  test('moves every pass, and a completed one says nothing of the new text', async () => {
    const { note, path } = await reviewed({ pass: 'Temporal-Entity' });
    note.complete();
    (await open(path)).complete();
    change(path, /^/, ADDED);
    const paused = await open(path);
    await resume(paused);
    expect([paused.state, noticeOf(paused)]).toEqual(['inprogress', undefined]);
    const entities = await open(path, { pass: 'Temporal-Entity' });
    expect([entities.state, shown(entities)]).toEqual(['completed', ['May 3', 'scan B', 'mass B neg', 'pain O']]);
    expect(entities.work.decisions.skipped).toMatchObject([{ start: 0, end: ADDED.length - 1 }]);
  });

  test('is moved once, wherever the move is cut short', async () => {
    const { path: original } = await reviewed();
    change(original, /^/, ADDED);
    for (let at = 1, wasHit = true; wasHit; at++) {
      const path = join(scratch(), 'note', 'note');
      cpSync(dirname(original), dirname(path), { recursive: true });
      const paused = await open(path);
      ({ struck: wasHit } = await withFault({ kind: 'crash', of: 'renameSync', at }, () => paused.resume()));
      rmSync(`${path}.ann.decisions.jsonl.lock`, { recursive: true, force: true });
      const again = await open(path);
      expect(shown(again)).toEqual(ALL);
      if (again.lock) again.resume();
      expect([again.lock, shown(again), again.view.reviewed]).toEqual([undefined, ALL, [false, true, true, true]]);
    }
  });

  test('in another window, a resume is no loss to undo', async () => {
    const { note, path } = await reviewed();
    change(path, /^/, ADDED);
    (await open(path)).resume();
    note.refresh();
    expect([note.undo(), shown(note), note.takeNotices().join()]).toEqual([
      false,
      ALL,
      expect.not.stringMatching(/Undo/),
    ]);
  });

  test('no digest is of a short sentence alone, and none is the same in two notes', async () => {
    const digestsOf = async (markup) => readDecisions(`${(await reviewed({}, markup)).path}.ann.decisions.jsonl`);
    const [one, other] = [await digestsOf(`HIV positive.\n${NOTE}No lupus.`), await digestsOf(NOTE)];
    const digests = one.fingerprint.passages.map(({ digest }) => digest);
    const guess = passageDigester(one.note);
    expect(digests).toContain(guess(parseMarkup(NOTE).text.split('\n')[1]));
    for (const digest of [
      guess('HIV positive.'),
      guess('No lupus.'),
      ...other.fingerprint.passages.map((each) => each.digest),
    ])
      expect(digests).not.toContain(digest);
  });
});

test('work that an import or an export recorded is moved like any other', async () => {
  const path = makeTask(scratch(), 'note', NOTE, { [OWN]: NOTE });
  const project = Project.ofNote(path);
  const [task] = project.notes;
  const [record] = recordOfText(task, 'ann', project.text(task));
  put(record.path, record.content);
  change(path, 'It showed', `${ADDED}It showed`);
  const note = await open(path);
  expect([await resume(note), shown(note)]).toEqual([[], ALL]);
});

describe('work without digests of passages', () => {
  test('resumes unasked where its words stand, whatever the line ends', async () => {
    const { path } = await reviewed();
    forgetPassages(path);
    put(path, (readFileSync(path, 'utf8') + ADDED).replaceAll('\n', '\r\n'));
    const paused = await open(path);
    expect([await resume(paused), shown(paused), paused.view.reviewed]).toEqual([[], ALL, [true, true, true, false]]);
  });

  test('is found again under a heading', async () => {
    const { path } = await reviewed();
    forgetPassages(path);
    change(path, /^/, ADDED);
    const paused = await open(path);
    expect([await resume(paused), shown(paused), paused.view.reviewed]).toEqual([[], ALL, [false, true, true, true]]);
  });

  test.each([
    ['a word was replaced', ['mass', 'cyst'], ['May 3', 'scan', 'cyst', 'pain'], [false, false, false]],
    ['words moved', ['She tells', 'She says to'], ['May 3', 'scan', 'mass'], [true, true, false]],
  ])('draws nothing once %s, and lists what may fit', async (_, replacement, words, stays) => {
    const { path } = await reviewed();
    forgetPassages(path);
    change(path, ...replacement);
    const paused = await open(path);
    expect(shown(paused)).toEqual([]);
    expect((await resume(paused)).slice(1)).toEqual(words);
    expect([sayEntities(paused.work.annotations, paused.context.text), paused.view.reviewed]).toEqual([words, stays]);
  });

  test("Anafora's own file comes through a conversion of line ends", async () => {
    const path = makeTask(scratch(), 'note', NOTE, { [OWN]: NOTE });
    change(path, /\n/g, '\r\n');
    const paused = await open(path);
    expect([paused.lock.cause, shown(paused)]).toEqual(['misaligned', []]);
    await resume(paused);
    expect([paused.lock, shown(paused)]).toEqual([undefined, ALL]);
  });
});

describe('the work of others on a changed text', () => {
  const fits = (path, annotator) => {
    const project = Project.ofNote(path);
    const { stored, text } = project.read(
      project.notes[0],
      project.notes[0].files.find((file) => file.annotator === annotator),
    );
    return sayEntities(stored.annotations, text);
  };
  const WORDS = ['May 3', 'scan', 'mass', 'pain'];
  const theirs = (path) => Object.entries(snapshot(dirname(path))).filter(([name]) => /\.(ann|bob)\./.test(name));

  async function completedByBoth() {
    const path = makeTask(scratch(), 'note', NOTE);
    for (const [annotator, markup] of Object.entries({ ann: NOTE, bob: NOTE.replace('pain|O', 'pain|B') })) {
      const note = await openNote(path, scriptedModel(markup), { annotator });
      await keyboard(note)('enter', 'enter', 'enter');
      note.complete();
    }
    return path;
  }

  async function goldByOne(settings) {
    const path = makeTask(scratch(), 'note', NOTE);
    put(rulesOf(path), JSON.stringify({ version: 1, doubleShare: 0 }));
    const note = await openNote(path, scriptedModel(NOTE), settings);
    await keyboard(note)('enter', 'enter', 'enter');
    note.complete();
    return path;
  }

  test("a colleague's is shown on its words, and cannot be resumed", async () => {
    const path = await completedByBoth();
    change(path, /^/, ADDED);
    const [before, note] = [snapshot(dirname(path)), await open(path, { annotator: 'bob' })];
    note.open({ viewing: 'ann' });
    expect(shown(note)).toEqual(ALL);
    expect(() => note.resume()).toThrow(/ann's annotations/);
    expect(snapshot(dirname(path))).toEqual(before);
    expect(() => fits(path, 'ann')).toThrow(/ann can open the note and run "Resume on Changed Text"/);
  });

  test('an adjudication begins from it, and its gold says nothing of the new text', async () => {
    const path = await completedByBoth();
    change(path, /^/, ADDED);
    const before = theirs(path);
    const { note } = await judging(path);
    expect([disputes(note).length, noticeOf(note).message]).toEqual([
      1,
      expect.stringMatching(/work of ann was done before/),
    ]);
    await keyboard(note)('n', 'z', 'shift+c');
    expect([fits(path, 'gold'), theirs(path)]).toEqual([WORDS, before]);
    expect(readDecisions(`${path}.gold.decisions.jsonl`).records).toContainEqual(
      expect.objectContaining({ decision: 'skipped', start: 0 }),
    );
  });

  test('an adjudication under way moves with its rulings, and stays loadable', async () => {
    const path = await completedByBoth();
    const { note } = await judging(path);
    await keyboard(note)('n', 'shift+z');
    change(path, /^([^]*)mass/, `${ADDED}$1cyst`);
    note.refresh();
    await resume(note);
    expect([note.lock, disputes(note), shown(note)]).toEqual([
      undefined,
      [],
      ['May 3', 'scan B', 'May 3 ⊃ scan', 'pain B'],
    ]);
    expectLoadable(adjudicationOf(path));
  });

  test('what is still in dispute in a sentence that changed stays in dispute', async () => {
    const without = NOTE.replace('{mass|B neg in:s}', 'mass').replace('{pain|O}', 'pain');
    const path = completedByTwo(NOTE, without);
    const { note } = await judging(path);
    await keyboard(note)('n', 'z');
    const before = disputes(note);
    change(path, 'her back', 'her lower back');
    note.refresh();
    await resume(note);
    expect(before.join()).toContain('pain');
    expect([note.lock, disputes(note)]).toEqual([undefined, before]);
  });

  test('an adjudication that needed no decision moves with its gold, and drops a word that is now another', async () => {
    const path = completedByTwo(NOTE, NOTE);
    cli('adjudicate', dirname(path), '--annotator', 'judge');
    change(path, /^([^]*)mass/, `${ADDED}$1cyst`);
    const { note } = await judging(path);
    const outcome = await new Reviewer(note, { pick: async () => 1 }).act({ name: 'resume' });
    expect(outcome).toMatch(/no gold until this work is completed again/);
    note.complete();
    expect(fits(path, 'gold')).toEqual(WORDS.filter((words) => !words.includes('mass')));
  });

  test('the adjudicator is shown the gold itself while the text differs', async () => {
    const path = completedByTwo(NOTE, NOTE);
    cli('adjudicate', dirname(path), '--annotator', 'judge');
    change(path, /^/, ADDED);
    const { note } = await judging(path);
    await new Reviewer(note, {}).act({ name: 'visit', annotator: 'gold' });
    await resume(note);
    expect([note.annotator, fits(path, 'gold')]).toEqual(['gold', WORDS]);
  });

  test("gold follows its one annotator's work, and is withdrawn while that is reviewed again", async () => {
    const path = await goldByOne();
    change(path, /\n/g, '\r\n');
    await resume(await open(path));
    expect(fits(path, 'gold')).toEqual(WORDS);
    change(path, /^/, ADDED);
    const paused = await open(path);
    await resume(paused);
    expect(existsSync(goldOf(path))).toBe(false);
    paused.complete();
    expect(fits(path, 'gold')).toEqual(WORDS);
  });

  test('adjudicated gold follows its adjudicator, and not an annotator whose side won', async () => {
    const path = await completedByBoth();
    const { note } = await judging(path);
    await keyboard(note)('n', 'z', 'shift+c');
    change(path, /\n/g, '\r\n');
    const gold = readFileSync(goldOf(path), 'utf8');
    await resume(await open(path));
    expect(readFileSync(goldOf(path), 'utf8')).toBe(gold);
    note.refresh();
    await resume(note);
    expect([note.state, fits(path, 'gold')]).toEqual(['completed', WORDS]);
  });

  test("a colleague's question is listed with its own words", async () => {
    const { note, path } = await suggesting(NOTE);
    await keyboard(note)('enter', 'shift+q', '>Is this denied?');
    change(path, /^/, ADDED);
    const project = Project.ofNote(path);
    expect(remarksOn(project, project.notes[0]).map(({ words }) => words)).toEqual(['mass']);
  });

  test('gold can be resumed by whoever is shown it', async () => {
    const path = await goldByOne();
    change(path, /^/, ADDED);
    const [before, note] = [theirs(path), await open(path, { annotator: 'lead' })];
    note.open({ viewing: 'gold' });
    await resume(note);
    expect([fits(path, 'gold'), theirs(path)]).toEqual([WORDS, before]);
  });

  test("the next pass starts from the entity pass's gold on its words, and making its own gold moves that too", async () => {
    const path = await goldByOne({ pass: 'Temporal-Entity' });
    change(path, /^/, ADDED);
    const note = await open(path, { annotator: 'bob' });
    expect([note.lock, sayEntities(note.work.annotations, note.context.text)]).toEqual([undefined, WORDS]);
    note.complete();
    for (const file of [goldOf(path), goldOf(path, 'Temporal-Entity')])
      expect(sayEntities(readAnnotations(file), note.context.text)).toEqual(WORDS);
  });
});

describe('a renamed note', () => {
  test("is offered its old work, which takes the new name, while a colleague's stays", async () => {
    const { path } = await reviewed();
    await keyboard(await openNote(path, scriptedModel(NOTE), { annotator: 'bob' }))('enter');
    const renamed = join(dirname(path), 'visit.txt');
    renameSync(path, renamed);
    const note = await open(renamed);
    expect(noticeOf(note)).toMatchObject({ message: expect.stringMatching(/under the name note/), cure: 'oldWork' });
    note.takeOldWork();
    expect([shown(note), note.view.reviewed, note.loaderFaults, noticeOf(note)]).toEqual([
      ALL,
      [true, true, true],
      [],
      undefined,
    ]);
    expect(
      readdirSync(dirname(path))
        .filter((name) => name.startsWith('note'))
        .sort(),
    ).toEqual([
      `note.${OWN}.xml.bak`,
      'note.Temporal-Relation.bob.inprogress.xml',
      'note.ann.decisions.jsonl.bak',
      'note.bob.decisions.jsonl',
    ]);
  });

  test('is offered nothing of a note that is still there, or that had another text', async () => {
    const { path } = await reviewed();
    const copy = put(join(dirname(path), 'copy.txt'), readFileSync(path));
    expect(noticeOf(await open(copy))).toBeUndefined();
    rmSync(path);
    change(copy, 'May 3', 'May 4');
    expect(noticeOf(await open(copy))).toBeUndefined();
  });
});

test('whatever is changed at random, every annotation lands on the same words or is reported', async () => {
  const WORDS = ['pain', 'scan', 'mass', 'rash', 'the', 'no', 'left', 'café', '😀'];
  const word = fc.constantFrom(...WORDS);
  const token = fc.record({ word, isMarked: fc.boolean(), isLinked: fc.boolean() });
  const sentence = fc.record({
    tokens: fc.array(token, { minLength: 1, maxLength: 14, size: 'max' }),
    gap: fc.constantFrom(' ', '  ', '\n', '\r\n', '\n\n'),
  });
  const edit = fc.record({
    kind: fc.constantFrom('insert', 'delete', 'replace', 'copy', 'move', 'drop', 'crlf', 'lf', 'indent', 'mark'),
    at: fc.nat(),
    to: fc.nat(),
    word,
  });
  const write = (sentences, spell) =>
    sentences.map(({ tokens, gap }) => `Then ${tokens.map(spell).join(' ')}.${gap}`).join('');
  const apply = (sentences, { kind, at, to, word }) => {
    const i = at % sentences.length;
    const { tokens, gap } = sentences[i];
    const respace = (spell) => sentences.map((each) => ({ ...each, gap: spell(each.gap) }));
    const splice = (count, ...added) =>
      sentences.with(i, { gap, tokens: tokens.toSpliced(to % (tokens.length || 1), count, ...added) });
    const others = sentences.length > 1 ? sentences.toSpliced(i, 1) : sentences;
    return {
      insert: () => splice(0, { word }),
      delete: () => splice(1),
      replace: () => splice(1, { word }),
      copy: () => sentences.toSpliced(to % sentences.length, 0, sentences[i]),
      move: () => others.toSpliced(to % sentences.length, 0, sentences[i]),
      drop: () => others,
      crlf: () => respace((each) => each.replace(/\r?\n/g, '\r\n')),
      lf: () => respace((each) => each.replaceAll('\r', '')),
      indent: () => respace((each) => `${each}  `),
      mark: () => sentences,
    }[kind]();
  };

  const totals = { kept: 0, lost: 0 };
  const sentences = fc.array(sentence, { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(
    sentences,
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    async (before, edits) => {
      let count = 0;
      const markup = write(before, ({ word, isMarked, isLinked }) =>
        isMarked ? `{${word}|B #e${++count}${isLinked && count > 1 ? ` in:e${count - 1}` : ''}}` : word,
      );
      const path = makeTask(scratch(), 'note', markup, { [OWN]: markup });
      const note = await open(path);
      note.edit({ op: 'accept', keys: [], reviewed: note.context.sentences[0] });
      const wordsById = ({ work, context }) =>
        new Map([
          ...work.annotations.entities.map(({ id, span }) => [id, spanText(span, context.text)]),
          ...sayLinks(work.annotations, context.text).map((words, i) => [work.annotations.links[i].id, words]),
        ]);
      const old = wordsById(note);
      const mark = edits.some(({ kind }) => kind === 'mark') ? '\uFEFF' : '';
      const text = mark + write(edits.reduce(apply, before), ({ word }) => word);
      fc.pre(text !== note.context.text);
      put(path, text);

      const paused = await open(path);
      const { lost } = paused.toResume();
      const meanwhile = wordsById(paused);
      paused.resume();
      const resumed = await open(path);
      const now = wordsById(resumed);
      expect([resumed.lock, now, readFileSync(path, 'utf8')]).toEqual([undefined, meanwhile, text]);
      for (const [id, words] of now) expect(words).toBe(old.get(id));
      expect(now.size + lost).toBe(old.size);
      expect(paused.takeNotices()).toEqual(lost > 0 ? [expect.stringContaining(`${lost} had no place`)] : []);
      if (edits.every(({ kind }) => ['crlf', 'lf', 'indent', 'mark'].includes(kind))) expect(lost).toBe(0);
      totals.kept += now.size;
      totals.lost += lost;
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 50 });
  // Reporting everything as lost would satisfy the rest.
  expect(totals.kept).toBeGreaterThan(2 * totals.lost);
});
