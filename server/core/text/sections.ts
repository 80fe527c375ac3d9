import type { Range } from './span';

export interface Section extends Range {
  /** False for the sections that THYME leaves out. */
  readonly annotated: boolean;
}

/** Medications, allergies, advance directives and patient education. */
const LEFT_OUT = new Set(['20104', '20105', '20116', '20138']);
const MARKER = /\[(?:meta\s[^[\]\r\n]*|(start|end)\s+section\s+id="?([^"\]\s]*)"?\s*)\]/gi;

/** The stretches of text between THYME's markers. A note without markers is one section. */
export function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  let start = 0;
  let annotated = true;
  for (const marker of text.matchAll(MARKER)) {
    sections.push({ start, end: marker.index, annotated });
    start = marker.index + marker[0].length;
    annotated = !(marker[1]?.toLowerCase() === 'start' && LEFT_OUT.has(marker[2]));
  }
  sections.push({ start, end: text.length, annotated });
  return sections.filter((section) => /\S/.test(text.slice(section.start, section.end)));
}
