// Reads the styles that carry meaning.

import { hasSideGap } from "./dom.js";
import { pixels } from "./geometry.js";
import { mixText } from "./wire.js";

/**
 * The fields of dom.Style, and the place of this one in the table that is being written.
 * @typedef {object} Look
 * @property {number} index
 * @property {number} hash The same for the same look in any reading.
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

/** @type {Map<string, Look[]>} By display. */
const plainLooks = new Map();

/**
 * The little that an outline or plain text needs.
 * @param {string} display
 * @param {boolean} verbatim
 * @param {boolean} padded
 */
export function plainLook(display, verbatim, padded) {
  let looks = plainLooks.get(display);
  if (!looks) {
    looks = [0, 1, 2, 3].map((n) => ({ index: 0, hash: mixText(n, display), display, whiteSpace: n & 1 ? "pre" : "normal", padded: n > 1 }));
    plainLooks.set(display, looks);
  }
  return looks[Number(verbatim) + 2 * Number(padded)];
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

/** Makes one Look for all the elements that look alike. */
export class Looks {
  /** @type {Map<string, Look>} */
  known = new Map();

  /**
   * Reading a property is the main cost of a reading, so an inline element is asked for fewer.
   * @param {CSSStyleDeclaration} style
   * @param {boolean} padded For an inline element, whether it is.
   */
  of(style, padded) {
    const { display, whiteSpace, color, backgroundColor, fontWeight, fontStyle, fontFamily, fontSize, textDecorationLine } = style;
    const boxed = display !== "inline" && display !== "contents";
    const [position, float, overflow, borderWidth] = boxed ? [style.position, style.float, style.overflow, style.borderWidth] : ["static", "none", "visible", "0px"];
    const borderColor = borderWidth === "0px" ? "" : style.borderColor;
    const shadow = (position === "absolute" || position === "fixed" || (boxed && backgroundColor !== "rgba(0, 0, 0, 0)")) && style.boxShadow !== "none";
    if (display.startsWith("inline-")) padded = hasSideGap(style);
    const key = `${display}${whiteSpace}${color}${backgroundColor}${fontWeight}${fontStyle}${fontSize}${textDecorationLine}${position}${float}${overflow}${borderWidth}${borderColor}${shadow}${padded}${fontFamily}`;
    let look = this.known.get(key);
    if (look) return look;
    const sides = ["top", "right", "bottom", "left"];
    const colors = sides.map((side) => (borderColor ? rgba(style.getPropertyValue(`border-${side}-color`)) : 0));
    const borders = sides.map((side, i) => (colors[i] % 256 ? Math.ceil(parseFloat(style.getPropertyValue(`border-${side}-width`))) : 0));
    look = {
      ...{ index: 0, hash: mixText(0, key), display, whiteSpace, padded, shadow, borders },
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
    this.known.set(key, look);
    return look;
  }
}

/**
 * @param {Look} look
 * @param {Partial<Look>} changes
 * @returns {Look}
 */
export function changedLook(look, changes) {
  return { ...look, ...changes, hash: mixText(look.hash, JSON.stringify(changes)) };
}
