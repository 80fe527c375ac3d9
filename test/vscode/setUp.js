// "Set Up Project", as a lead answers it.
import { expect } from 'vitest';

const COLUMNS = { text: "the note's text", id: "the note's id", patient: 'the patient?', date: "the note's date" };

/** Takes the row with these words, or with none the row that is offered first. */
export async function pickIn(editor, question, row) {
  await editor.page.locator('.quick-input-title', { hasText: question }).waitFor();
  await editor.page.locator('.quick-input-list .monaco-list-row.focused').waitFor();
  await (row === undefined ? editor.press('Enter') : editor.choose(row));
}

async function typeIn(editor, question, text) {
  await editor.page.locator('.quick-input-title', { hasText: question }).waitFor();
  await (text === undefined ? editor.press('Enter') : editor.answer(question, text));
}

export async function answerRules(editor, answers = {}) {
  await pickIn(editor, 'How is 3/4/2019 read?', answers.dateOrder);
  await typeIn(editor, 'is its patient?', answers.patientPattern);
  await typeIn(editor, 'two annotators?', answers.doubleShare);
  await typeIn(editor, 'without suggestions?', answers.blindShare);
  await typeIn(editor, 'no model learn from?', answers.testShare);
  await typeIn(editor, 'guideline?', answers.guideline);
  await pickIn(editor, 'Which terms', answers.terms);
}

/**
 * Imports a table that lies at the top of the open folder, by its file name. A question keeps the answer that is offered
 * unless `answers` has one: a column for `text`, `id`, `patient` or `date`; "Day first" for `dateOrder`; "50%" for a
 * share; `patientPattern` and `guideline`.
 */
export async function setUpProject(editor, table, answers = {}) {
  await editor.runAndChoose('Chronolens: Set Up Project', table);
  for (const [role, what] of Object.entries(COLUMNS)) await pickIn(editor, `Which column has ${what}`, answers[role]);
  await answerRules(editor, answers);
  await expect.poll(editor.notifications).toMatch(/notes? added.*rules are in chronolens\.json/);
}

export async function chooseExport(editor, what) {
  await editor.runAndChoose('Chronolens: Export Anafora, Tables or Brat', what);
  await pickIn(editor, 'With what the model suggests?');
}

/** Exports the folder's confirmed work as "Tables", "Brat" or "Anafora". `whose` is asked for only if several have any. */
export async function exportAs(editor, format, out, whose) {
  await chooseExport(editor, `All notes as ${format}`);
  await editor.answer('The folder to write', out);
  if (whose) await pickIn(editor, 'Whose annotations?', whose);
  await expect.poll(editor.notifications).toContain(`to ${out}.`);
}
