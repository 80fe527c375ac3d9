// Keeps a student in step with a list of lessons that changes, mostly at its end.
import type { Adaptation } from './adaptation';
import type { Lesson } from './lessons';
import type { Student } from './student';

/** Copies of the student are kept from this many lessons apart, to go on from when a recent one changes. */
const SPACING = 16;
const KEPT_COPIES = 3;

export class Course {
  private students: Student[] = [];

  constructor(private readonly beginner: () => Student) {}

  /** `pause` is awaited between lessons. */
  async teach(lessons: readonly Lesson[], pause: () => Promise<void>): Promise<Adaptation> {
    this.students = this.students.filter(({ learned }) => learned.every((lesson, i) => lesson === lessons[i]));
    const student = this.students.at(-1)?.copy() ?? this.beginner();
    const copies = this.students.filter(({ learned }) => learned.length % SPACING === 0);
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
}
