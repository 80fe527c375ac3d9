import type { Font, Measure } from '../layout/geometry';

/** As in arcs.css. */
const STYLES: Record<Font, string> = { word: '16px', time: 'italic 16px', label: '12px' };

function measureInPage(): Measure {
  const canvas = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  const { fontFamily } = getComputedStyle(document.body);
  const widths = { word: new Map<string, number>(), time: new Map<string, number>(), label: new Map<string, number>() };
  let current: Font | undefined;
  return (text, font) => {
    let width = widths[font].get(text);
    if (width === undefined) {
      if (font !== current) canvas.font = `${STYLES[font]} ${fontFamily}`;
      current = font;
      width = canvas.measureText(text).width;
      widths[font].set(text, width);
    }
    return width;
  };
}

export const measure: Measure = measureInPage();
