// As SQLite tests its storage: the first file operation goes wrong, then the second, and so on until the work ends first.
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { adjudicateNote } from '../../server/project/team/adjudicate';
import { Random } from '../../server/model/network/random';
import { readDecisions } from '../../server/project/work/decisionsFile';
import { ModelVersions } from '../../server/project/models/modelVersions';
import { loadModel, saveModel } from '../../server/model/runtime/modelFolder';
import { trainingSettings } from '../../server/model/training/settings';
import { Project } from '../../server/project/project';
import { train } from '../../server/model/training/train';
import { completeAs, completedByTwo, goldOf, judging } from '../support/adjudication';
import { withFault } from '../support/faultyDisk';
import { put, readAnnotations, scratch, snapshot, xmlOf } from '../support/files';
import { keyboard, keyOf, shown, suggesting } from '../support/notes';
import { exportWork } from '../support/projects';
import { tinyModel, TOY_SETTINGS, toyNotes } from '../support/tinyBert';

const NOTE = 'On {May|DATE #d} a {scan|B #s in:d} showed no {mass|B neg in:s}. She has {pain|O} and {fever|O}.';
const model = await tinyModel(toyNotes(2)).then((base) =>
  train({
    name: 'toy',
    base,
    notes: toyNotes(2),
    dev: [],
    seed: 1,
    device: 'cpu',
    settings: trainingSettings.parse({ ...TOY_SETTINGS, epochs: 1 }),
  }),
);

/** `prepare` returns the work, and a check that is told whether the work was acknowledged. */
async function forEveryOperation(kind, prepare) {
  for (let at = 1; ; at++) {
    const { work, check } = await prepare();
    const random = new Random(2020, at);
    const { error, struck } = await withFault({ kind, at, random: () => random.next() }, work);
    if (!struck) {
      expect([error, at > 10]).toEqual([undefined, true]);
      return;
    }
    if (kind === 'short') expect(error).toBeUndefined();
    await check(!error, `${kind} at ${at}`);
  }
}

function expectEveryFileToOpen(folder) {
  for (const name of Object.keys(snapshot(folder))) {
    if (name.endsWith('.xml')) expect(readAnnotations(join(folder, name)).entities, name).not.toEqual([]);
    if (name.endsWith('.jsonl')) expect(readDecisions(join(folder, name)).records, name).not.toEqual([]);
  }
}

/** A reviewed sentence, with a rejection in it. */
async function begun() {
  const opened = await suggesting(NOTE);
  await keyboard(opened.note)('j', 'j', 'x', 'enter');
  return opened;
}

const FIRST = ['May', 'scan B', 'mass B neg', 'scan ⊃ mass'];
const confirmed = (note) => shown(note).filter((label) => label[0] !== '?');

function expectFirstSentence(note, fault) {
  expect([confirmed(note).slice(0, 4), note.view.reviewed[0], note.work.decisions.rejectedLinks.length], fault).toEqual(
    [FIRST, true, 1],
  );
}

describe.each(['fail', 'short', 'full', 'crash'])('with the fault "%s"', (kind) => {
  test('an edit is there if it was acknowledged, earlier ones always are, and editing goes on', () =>
    forEveryOperation(kind, async () => {
      const { note, path, reopen } = await begun();
      const before = snapshot(dirname(path));
      const edit = { op: 'accept', keys: [keyOf(note, 'pain')], reviewed: note.context.sentences[1] };
      return {
        work: () => note.edit(edit),
        async check(acknowledged, fault) {
          expectEveryFileToOpen(dirname(path));
          if (kind === 'full' && !acknowledged) expect(snapshot(dirname(path)), fault).toEqual(before);
          const after = await reopen();
          expectFirstSentence(after, fault);
          if (acknowledged) expect([confirmed(after)[4], after.view.reviewed[1]], fault).toEqual(['pain O', true]);
          after.edit(edit);
          expect(confirmed(await reopen()), fault).toEqual([...FIRST, 'pain O']);
        },
      };
    }));

  test('a note is completed with what was skipped on record, or is not completed', () =>
    forEveryOperation(kind, async () => {
      const { note, path, reopen } = await begun();
      return {
        work: () => note.complete(),
        async check(acknowledged, fault) {
          expectEveryFileToOpen(dirname(path));
          const after = await reopen();
          expectFirstSentence(after, fault);
          if (acknowledged) expect(after.state, fault).toBe('completed');
          if (after.state !== 'completed') after.complete();
          expect(after.work.decisions.skipped, fault).toMatchObject([{ start: 30 }]);
        },
      };
    }));

  test('an adjudication ends as whole gold, or can be finished without a decision lost', () =>
    forEveryOperation(kind, async () => {
      const path = completedByTwo('a {scan|B}', 'a {scan|O}');
      const { note, view } = await judging(path);
      await view.type('shift+z');
      return {
        work: () => note.complete(),
        async check(acknowledged, fault) {
          expectEveryFileToOpen(dirname(path));
          const after = (await judging(path)).note;
          expect(shown(after), fault).toEqual(['scan O']);
          if (!acknowledged && after.state !== 'completed') after.complete();
          if (!acknowledged) adjudicateNote(Project.ofNote(path), Project.ofNote(path).notes[0], 'judge');
          expect(readAnnotations(goldOf(path)).entities[0].properties.DocTimeRel, fault).toBe('OVERLAP');
        },
      };
    }));

  test('the next round begins or does not, with no decision lost and nobody left out', () =>
    forEveryOperation(kind, async () => {
      const path = completedByTwo('a {scan|B} pain', 'a {scan|O} pain');
      completeAs(path, 'cy', 'a {scan|B} {pain|O}');
      const { note, view } = await judging(path);
      await view.type('shift+z');
      return {
        work: () => note.nextRound(),
        async check(_, fault) {
          expectEveryFileToOpen(dirname(path));
          const after = await judging(path);
          if (after.note.view.disputes.size === 0) await after.view.type('shift+c');
          expect(shown(after.note), fault).toEqual(['scan O', '?pain O?']);
          await after.view.type('shift+z', 'shift+c');
          expect(after.view.state.message, fault).toBe('The gold is written.');
        },
      };
    }));

  test('a note is reopened, or keeps what was skipped on record', () =>
    forEveryOperation(kind, async () => {
      const { note, reopen } = await begun();
      note.complete();
      return {
        work: () => note.reopen(),
        async check(acknowledged, fault) {
          const after = await reopen();
          expectFirstSentence(after, fault);
          if (acknowledged) expect(after.state, fault).toBe('inprogress');
          expect(after.work.decisions.skipped, fault).toHaveLength(after.state === 'completed' ? 1 : 0);
        },
      };
    }));

  test('an export is whole if it was acknowledged, and the file that it replaces is never lost', () =>
    forEveryOperation(kind, async () => {
      const { path } = await begun();
      const out = scratch();
      const other = xmlOf(NOTE, 'note', 'ann');
      put(join(out, 'note', 'note.Temporal-Relation.ann.completed.xml'), other);
      const source = snapshot(dirname(path));
      const work = async () => {
        const [failure] = (await exportWork(path, 'ann', out, 'utf-8')).failures;
        if (failure) throw new Error(failure);
      };
      const exported = () =>
        Object.entries(snapshot(join(out, 'note'))).filter(([name]) => !/\.(bak\d*|tmp)$/.test(name));
      return {
        work,
        async check(acknowledged, fault) {
          expectEveryFileToOpen(out);
          expect(snapshot(dirname(path)), fault).toEqual(source);
          expect(Object.values(snapshot(out)), fault).toContain(other);
          if (!acknowledged) await work();
          expect(exported(), fault).toEqual(Object.entries(source).filter(([name]) => !name.endsWith('.jsonl')));
        },
      };
    }));

  test('a model version appears whole or not at all, and the active one still loads', () =>
    forEveryOperation(kind, () => {
      const versions = new ModelVersions(scratch());
      const add = () => {
        const name = versions.nextName;
        versions.add(name, (folder) => saveModel(folder, model.model, { 'README.md': 'A card' }));
        versions.activate(name);
      };
      add();
      const whole = snapshot(versions.folderOf('v1'));
      return {
        work: add,
        async check(acknowledged, fault) {
          if (acknowledged) expect(versions.active, fault).toBe('v2');
          else add();
          for (const name of versions.names()) expect(snapshot(versions.folderOf(name)), fault).toEqual(whole);
          expect((await loadModel(versions.folderOf(versions.active))).config.name).toBe('toy');
        },
      };
    }));
});
