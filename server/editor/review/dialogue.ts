// Turns the questions that an action asks into replies, so that a page can answer them with keys typed ahead.
import type { Choice } from '../../core/editing/wording';
import type { Prompter } from './prompter';

export type Question =
  { readonly title: string; readonly choices: readonly Choice[] } | { readonly title: string; readonly value: string };

export type Answer = number | string | null;

type Step<T> = { readonly question: Question } | T;

export class Dialogue<T> implements Prompter {
  private onStep?: (step: Step<T> | Promise<T>) => void;
  private onAnswer?: (answer: Answer) => void;
  private readonly result: Promise<T>;
  /** The first question, or the result if there is none. */
  readonly opening: Promise<Step<T>>;

  constructor(action: (prompter: Prompter) => Promise<T>) {
    this.opening = new Promise((resolve) => (this.onStep = resolve));
    this.result = action(this);
    const end = (): void => this.onStep?.(this.result);
    this.result.then(end, end);
  }

  /** With no question open, this gives the result again. */
  answer(answer: Answer): Promise<Step<T>> {
    const { onAnswer } = this;
    if (!onAnswer) return this.result;
    this.onAnswer = undefined;
    onAnswer(answer);
    return new Promise((resolve) => (this.onStep = resolve));
  }

  async pick(title: string, choices: readonly Choice[]): Promise<number | undefined> {
    const answer = await this.ask({ title, choices });
    return typeof answer === 'number' ? answer : undefined;
  }

  async input(title: string, value: string): Promise<string | undefined> {
    const answer = await this.ask({ title, value });
    return typeof answer === 'string' ? answer : undefined;
  }

  private ask(question: Question): Promise<Answer> {
    this.onStep?.({ question });
    return new Promise((resolve) => (this.onAnswer = resolve));
  }
}
