// Teaches the starter that it cannot read other scripts. Only their letters' embeddings change, so English scores do not.
import { NO_ANNOTATIONS } from '../server/core/annotation/annotations';
import { copyOf } from '../server/model/graph/graph';
import { WORD_EMBEDDINGS, wordEmbeddings, type Model } from '../server/model/network/model';
import { fullyLabelled } from '../server/model/network/targets';
import { trainingSettings } from '../server/model/training/settings';
import { train } from '../server/model/training/train';

/** Synthetic. */
const TEXTS = [
  'Женщина поступила вчера вечером с высокой температурой. Осмотр выявил хрипы в лёгких, назначен курс лечения.',
  'Операция прошла без осложнений. Через две недели швы сняты, больной выписан домой. Повторный приём в четверг.',
  'Жалоб нет. Давление в норме, сердце ритмичное, живот мягкий. Анализ крови и снимок будут сделаны позже.',
  'Хвора скаржиться на кашель і слабкість протягом трьох днів. Її щеплено цього року.',
  'دخل المريض المستشفى أمس بسبب ألم شديد في البطن. أجريت العملية صباح اليوم وحالته مستقرة.',
  'החולה התקבל אתמול עם חום גבוה. הבדיקה הייתה תקינה והוא שוחרר לביתו.',
  '환자는 어제 복통으로 입원하였다. 수술 후 상태는 안정적이다.',
];
const STEPS = 8;
/** One step on all the texts. */
const SETTINGS = trainingSettings.parse({ epochs: 1, batchTokens: 4096, learningRate: 0.01, wordDropout: 0 });

export async function withOtherScripts(model: Model): Promise<Model> {
  const notes = TEXTS.map((text, i) => fullyLabelled(`script${i}`, text, NO_ANNOTATIONS));
  const words = TEXTS.join(' ').match(/\p{L}+/gu) ?? [];
  const pieces = new Set(words.flatMap((word) => model.tokenizer.encodeWord(word)));
  // An empty word is the unknown piece, which English notes have too.
  pieces.delete(model.tokenizer.encodeWord('')[0]);
  const table = copyOf(wordEmbeddings(model));
  const [base, H] = [{ ...model, weights: { ...model.weights, [WORD_EMBEDDINGS]: table } }, table.dims[1]];
  for (let seed = 0; seed < STEPS; seed++) {
    const trained = await train({ name: 'scripts', base, notes, dev: [], settings: SETTINGS, seed, device: 'cpu' });
    const { data } = wordEmbeddings(trained.model);
    for (const piece of pieces) table.data.set(data.subarray(piece * H, (piece + 1) * H), piece * H);
  }
  return base;
}
