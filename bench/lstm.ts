// Drives lstm.py, on the very pairs that the multi-pass systems learn and judge.
import { execFileSync } from 'node:child_process';
import { decodeRelations } from '../server/model/network/decode';
import { extendLabels, NO_LABELS, pairCount } from '../server/model/network/labels';
import type { Model } from '../server/model/network/model';
import { relationWindows } from '../server/model/network/multiPass';
import { Prediction } from '../server/model/network/prediction';
import { Random } from '../server/model/network/random';
import { SKETCH } from '../server/model/network/sketch';
import type { LabelledNote } from '../server/model/network/targets';
import {
  bySection,
  encodeSections,
  modelledMentions,
  placeEntities,
  type Window,
} from '../server/model/network/windows';
import { threadCount } from '../server/model/runtime/session';
import { withoutAnswers } from '../server/model/training/assess';
import { Dataset } from '../server/model/training/dataset';
import type { TrainingSettings } from '../server/model/training/settings';
import { chooseLinkThreshold } from '../server/model/training/thresholds';
import type { TrainingRun } from '../server/model/training/train';

type Run = Pick<TrainingRun, 'base' | 'notes' | 'dev' | 'settings' | 'seed'>;

const wordsOf = ({ words }: Window): string[] => words.map(({ text }) => text.toLowerCase());

function instances(notes: readonly LabelledNote[], model: Model, settings: TrainingSettings, random: Random): object[] {
  return new Dataset(notes, model, settings)
    .epoch(random)
    .flat()
    .flatMap(({ window, targets }) => (targets.pairs[0] ? [[wordsOf(window), targets.pairs[0][0]]] : []));
}

function windowsOf({ text, annotations }: LabelledNote, model: Model): Window[] {
  const sections = encodeSections(text, model.tokenizer, model.config);
  const mentions = bySection(sections, modelledMentions(withoutAnswers(annotations), text));
  return sections.flatMap((section, i) =>
    relationWindows(section, placeEntities(section, mentions[i]), model, model.config.architecture),
  );
}

/** Trains it, and predicts the links of `scored` at the threshold that is best on dev. `base` only cuts the text into words. */
export function predictWithLstm(python: string, run: Run, scored: readonly LabelledNote[]): Prediction[] {
  const { base, notes, dev, settings, seed } = run;
  const annotations = notes.map((note) => note.annotations);
  const labels = { ...extendLabels(NO_LABELS, annotations, settings.linkTypes), properties: {} };
  const architecture = { ...base.config.architecture, ...settings.architecture };
  const model = { ...base, config: { ...base.config, labels, architecture } };
  const all = [...dev, ...scored];
  const windows = all.map((note) => windowsOf(note, model));
  const request = {
    seed,
    threads: threadCount(),
    classes: pairCount(labels),
    epochs: Array.from({ length: settings.epochs }, (_, i) => instances(notes, model, settings, new Random(seed, i))),
    dev: instances(dev, model, { ...settings, negativeShare: 1 }, new Random(seed)),
    score: windows.flat().map(wordsOf),
  };
  const input = JSON.stringify(request);
  const answer = execFileSync(python, ['bench/lstm.py'], { input, encoding: 'utf8', maxBuffer: Infinity });
  const scores = (JSON.parse(answer) as number[][]).map((row) => ({
    pairs: Float32Array.from(row),
    [SKETCH]: new Float32Array(),
  }));

  const relatings = windows.map((own) => decodeRelations(own, scores.splice(0, own.length), labels));
  const predictionAt = (i: number, thresholds: Record<string, number>): Prediction =>
    new Prediction(all[i].name, withoutAnswers(all[i].annotations), relatings[i], thresholds);
  const CONTAINS = chooseLinkThreshold(
    (thresholds) =>
      dev.map(({ name, annotations: reference }, i) => ({
        name,
        reference,
        predicted: predictionAt(i, thresholds).annotations(),
      })),
    'CONTAINS',
  ) as number;
  return scored.map((_, i) => predictionAt(dev.length + i, { CONTAINS }));
}
