// Which notes the shipped models learn from, and which they are tuned and scored on.
import type { LabelledNote } from '../server/model/network/targets';
import { readMarkedNotes, readStarterCorpus } from '../server/model/training/starterCorpus';
import { readPublicNotes } from './publicNotes';

const RUN_WORDS = 8;
/** Notes of one template share a few runs of words. With this share of either's runs in common, one is in the other. */
const SAME_TEXT = 0.5;

function runsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const count = Math.max(1, words.length - RUN_WORDS + 1);
  return new Set(Array.from({ length: count }, (_, i) => words.slice(i, i + RUN_WORDS).join(' ')));
}

/** Leaves out each note that holds a held-out note's text or stands inside it, whatever its name, case and layout. */
export function apartFrom<N extends { text: string }>(heldOut: readonly { text: string }[], notes: readonly N[]): N[] {
  const held = heldOut.map(({ text }) => runsOf(text));
  const all = new Set(held.flatMap((runs) => [...runs]));
  return notes.filter(({ text }) => {
    const own = runsOf(text);
    const known = [...own].filter((run) => all.has(run));
    return held.every(
      (runs) => known.filter((run) => runs.has(run)).length < SAME_TEXT * Math.min(own.size, runs.size),
    );
  });
}

/** The corpus's other kinds follow older conventions in places, so they are drawn seldom. */
const CURRENT_KINDS = /^(shorthand|deidentified|numbers)_/;
/** Short texts, each of which teaches a rare thing. They are drawn twice. */
const PASSAGES = /^(courses|doses|forms)_/;

/** `heldOut` is every note that nothing may learn from. */
export type Splits = Record<
  'public' | 'hospital' | 'corpus' | 'dev' | 'test' | 'hospital test' | 'heldOut',
  LabelledNote[]
>;

export function readSplits(texts: string): Splits {
  const [corpus, hospital] = [readStarterCorpus('corpus'), readStarterCorpus('hospital')];
  const patients = (['patients', 'patients/dev', 'patients/tuning', 'patients/held-out'] as const).flatMap(
    readMarkedNotes,
  );
  const [dev, test] = [[...readPublicNotes(texts, 'dev'), ...hospital.dev], readPublicNotes(texts, 'test')];
  const heldOut = [...dev, ...test, ...hospital.test, ...corpus.dev, ...corpus.test, ...patients];
  return {
    public: apartFrom(heldOut, readPublicNotes(texts, 'train')),
    hospital: apartFrom(heldOut, hospital.train),
    corpus: apartFrom(heldOut, corpus.train),
    dev,
    test,
    'hospital test': hospital.test,
    heldOut,
  };
}

/** The labelled notes of an epoch, each with its share. Those that people wrote are the hardest, and are drawn twice. */
export function trainingNotes(splits: Splits): LabelledNote[] {
  return [
    ...splits.public.flatMap((note) => [note, note]),
    ...splits.hospital.flatMap((note) => (PASSAGES.test(note.name) ? [note, note] : [{ ...note, share: 0.65 }])),
    ...splits.corpus.map((note) => ({ ...note, share: CURRENT_KINDS.test(note.name) ? 0.7 : 0.1 })),
  ];
}
