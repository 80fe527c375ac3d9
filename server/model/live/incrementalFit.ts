// Keeps a student in step with a list of lessons that changes, mostly at its end.
import type { Adaptation } from './adaptation';
import type { Lesson } from './lessons';
import type { OnlineLearner } from './onlineLearner';

/** Copies of the student are kept from this many lessons apart, to go on from when a recent one changes. */
const SPACING = 16;
const KEPT_COPIES = 3;

function isOnTheWay({ learned }: OnlineLearner, lessons: readonly Lesson[]): boolean {
  return learned.every((lesson, i) => lesson === lessons[i]);
}

export class IncrementalFit {
  private students: OnlineLearner[] = [];
  private successor?: OnlineLearner;

  constructor(private readonly beginner: () => OnlineLearner) {}

  /** `pause` is awaited between lessons. */
  async teach(lessons: readonly Lesson[], pause: () => Promise<void>): Promise<Adaptation> {
    this.students = this.students.filter((student) => isOnTheWay(student, lessons));
    if (this.students.length === 0 && this.successor && isOnTheWay(this.successor, lessons))
      [this.students, this.successor] = [[this.successor], undefined];
    const copies = this.students.filter(({ learned }) => learned.length % SPACING === 0);
    const latest = this.students.at(-1) ?? this.beginner();
    const student = copies.includes(latest) ? latest.copy() : latest;
    for (const lesson of lessons.slice(student.learned.length)) {
      student.learn(lesson);
      const left = lessons.length - student.learned.length;
      if (student.learned.length % SPACING === 0 && left > 0 && left < KEPT_COPIES * SPACING)
        copies.push(student.copy());
      await pause();
    }
    this.students = [...copies.slice(-KEPT_COPIES), student];
    return student.adaptation();
  }

  /**
   * Gets ready to teach a list that begins with these, for as long as `mayGoOn`. The last ones are left, since they may
   * yet change. This only saves time: what is learned is the same without it.
   */
  async prepare(lessons: readonly Lesson[], mayGoOn: () => Promise<boolean>): Promise<void> {
    if (!this.successor || !isOnTheWay(this.successor, lessons)) this.successor = this.beginner();
    const { successor } = this;
    const settled = SPACING * Math.floor(lessons.length / SPACING - 0.5);
    while (successor.learned.length < settled && (await mayGoOn())) successor.learn(lessons[successor.learned.length]);
  }
}
