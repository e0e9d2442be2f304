// Reads the styles that carry meaning.

import { hasSideGap } from "./dom.js";
import { pixels } from "./geometry.js";
import { mixText } from "./wire.js";

/**
 * The fields of dom.Style, and the place of this one in the table that is being written.
 * @typedef {object} Appearance
 * @property {number} index
 * @property {number} hash The same for the same appearance in any reading.
 * @property {string} display
 * @property {string} whiteSpace
 * @property {boolean} padded
 * @property {string} [position]
 * @property {string} [float]
 * @property {number} [color]
 * @property {number} [background]
 * @property {number} [borderColor]
 * @property {number[]} [borders]
 * @property {number} [fontSize]
 * @property {boolean} [bold]
 * @property {boolean} [italic]
 * @property {boolean} [monospace]
 * @property {boolean} [underline]
 * @property {boolean} [strike]
 * @property {boolean} [clips]
 * @property {boolean} [shadow]
 */

/** @type {Map<string, Appearance[]>} By display. */
const plainAppearances = new Map();

/**
 * The little that an outline or plain text needs.
 * @param {string} display
 * @param {boolean} verbatim
 * @param {boolean} padded
 */
export function plainAppearance(display, verbatim, padded) {
  let variants = plainAppearances.get(display);
  if (!variants) {
    variants = [0, 1, 2, 3].map((n) => ({ index: 0, hash: mixText(n, display), display, whiteSpace: n & 1 ? "pre" : "normal", padded: n > 1 }));
    plainAppearances.set(display, variants);
  }
  return variants[Number(verbatim) + 2 * Number(padded)];
}

/** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let swatch;

/**
 * Turns any CSS colour into 0xRRGGBBAA.
 * @param {string} color
 */
export function rgba(color) {
  const parts = /^rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)$/.exec(color);
  let channels = parts ? [Number(parts[1]), Number(parts[2]), Number(parts[3]), Math.round(255 * Number(parts[4] ?? 1))] : [0, 0, 0, 0];
  // Colours such as oklch() keep their own notation, and only painting one tells what it comes to.
  if (!parts && color) swatch ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!parts && color && swatch) {
    swatch.clearRect(0, 0, 1, 1);
    swatch.fillStyle = color;
    swatch.fillRect(0, 0, 1, 1);
    channels = [...swatch.getImageData(0, 0, 1, 1).data];
  }
  return channels.reduce((sum, channel) => sum * 256 + channel, 0);
}

/** Makes one Appearance for all the elements that look alike. */
export class StyleTable {
  /** @type {Map<string, Appearance>} */
  known = new Map();

  /** @type {Map<string, {values: string[], appearance: Appearance}>} By tag, the last one, which the next most often shares. */
  last = new Map();

  /**
   * Reading a property is the main cost of a reading, so an inline element is asked for fewer.
   * @param {CSSStyleDeclaration} style
   * @param {boolean} padded For an inline element, whether it is.
   */
  of(style, padded, display = style.display, tag = "") {
    const boxed = display !== "inline" && display !== "contents";
    const { backgroundColor } = style;
    const position = boxed ? style.position : "static";
    const borderWidth = boxed ? style.borderWidth : "0px";
    const outOfFlow = position === "absolute" || position === "fixed";
    const raised = outOfFlow || (boxed && backgroundColor !== "rgba(0, 0, 0, 0)");
    if (display.startsWith("inline-")) padded = hasSideGap(style);
    const values = [
      display, position, backgroundColor, borderWidth, style.whiteSpace, style.color, style.textDecorationLine,
      style.fontWeight, style.fontStyle, style.fontFamily, style.fontSize,
      boxed ? style.float : "none", boxed ? style.overflow : "visible", borderWidth === "0px" ? "" : style.borderColor,
      raised && style.boxShadow !== "none" ? "shadow" : "", padded ? "padded" : "",
    ];
    const last = this.last.get(tag);
    if (last?.values.every((value, i) => value === values[i])) return last.appearance;
    const key = values.join();
    const appearance = this.known.get(key) ?? appearanceFrom(style, values, key);
    this.known.set(key, appearance);
    this.last.set(tag, { values, appearance });
    return appearance;
  }
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {string[]} values
 * @param {string} key
 * @returns {Appearance}
 */
function appearanceFrom(style, values, key) {
  const [display, position, backgroundColor, , whiteSpace, color, textDecorationLine, fontWeight, fontStyle, fontFamily, fontSize, float, overflow, borderColor, shadow, padded] = values;
  const sides = ["top", "right", "bottom", "left"];
  const colors = sides.map((side) => (borderColor ? rgba(style.getPropertyValue(`border-${side}-color`)) : 0));
  const borders = sides.map((side, i) => (colors[i] % 256 ? Math.ceil(parseFloat(style.getPropertyValue(`border-${side}-width`))) : 0));
  return {
    ...{ index: 0, hash: mixText(0, key), display, whiteSpace, borders, padded: !!padded, shadow: !!shadow },
    position: position === "static" ? "" : position,
    float: float === "none" ? "" : float,
    color: rgba(color),
    background: rgba(backgroundColor),
    borderColor: colors[borders.lastIndexOf(Math.max(...borders))],
    fontSize: pixels(parseFloat(fontSize)),
    bold: Number(fontWeight) >= 600,
    italic: fontStyle !== "normal",
    monospace: /mono|courier|consolas/i.test(fontFamily),
    underline: textDecorationLine.includes("underline"),
    strike: textDecorationLine.includes("line-through"),
    clips: overflow !== "visible",
  };
}

/**
 * @param {Appearance} appearance
 * @param {Partial<Appearance>} changes
 * @returns {Appearance}
 */
export function changedAppearance(appearance, changes) {
  return { ...appearance, ...changes, hash: mixText(appearance.hash, JSON.stringify(changes)) };
}
