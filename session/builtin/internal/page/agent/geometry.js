// Measures boxes and the window.

/** @typedef {{x: number, y: number}} Point */

/** @param {number} length */
export function pixels(length) {
  return Math.round(Math.max(-1e9, Math.min(1e9, length))) || 0;
}

/** @type {(element: Element) => DOMRect} */
export const rectOf = Function.prototype.call.bind(Element.prototype.getBoundingClientRect);

export function viewport() {
  const { width, height, scale } = visualViewport ?? { width: innerWidth, height: innerHeight, scale: 1 };
  return scale === 1 ? { width: innerWidth, height: innerHeight } : { width: Math.round(width), height: Math.round(height) };
}

/** The part of the page that is shown. The mouse and screenshots count from its corner. */
export function view() {
  const { pageLeft = scrollX, pageTop = scrollY } = visualViewport ?? {};
  return { ...viewport(), pageLeft, pageTop, pixelRatio: devicePixelRatio };
}
