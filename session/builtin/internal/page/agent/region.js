// Tells what lies in a part of the window, for a reading of the viewport and for refs drawn on a picture.

import { clippersOf, clips } from "./containing.js";
import { kindOf } from "./fields.js";
import { viewport } from "./geometry.js";
import { boxesOf, freePoint } from "./hits.js";
import { labelsOf } from "./names.js";
import { refOf } from "./refs.js";

/** @import { Point } from "./geometry.js" */

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/**
 * @typedef {object} RegionOptions
 * @property {Area | null} area In this document's own window. Without one, all of that window.
 * @property {Point} corner Where this document's window lies in the top one.
 * @property {boolean} marks Whether to note where the controls are.
 */

/**
 * @param {Area} a
 * @param {Area} b
 * @returns {Area | undefined}
 */
function overlap(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(a.x + a.width, b.x + b.width) - x, Math.min(a.y + a.height, b.y + b.height) - y];
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export class Region {
  /** @type {(Area & {ref: number})[]} */
  marks = [];
  range = new Range();
  window = { x: 0, y: 0, ...viewport() };

  /** @param {RegionOptions} options */
  constructor(options) {
    this.options = options;
    this.area = options.area ?? this.window;
  }

  /**
   * The part of a box that lies in the area, and that none of the others cuts off.
   * @param {Area} box
   * @param {() => Iterable<Element>} clippers
   */
  partOf(box, clippers) {
    let part = overlap(box, this.area);
    for (const clipper of part ? clippers() : []) part &&= overlap(part, clipper.getBoundingClientRect());
    return part;
  }

  /** @param {Element} element */
  partShown(element) {
    const own = element.getBoundingClientRect();
    // A styled checkbox is seen as its label.
    const boxes = own.width > 1 && own.height > 1 ? [own] : [...labelsOf(element), element].flatMap(boxesOf);
    // An editor takes its keys through a field of no size.
    if (boxes.length === 0 && kindOf(element) === "text") boxes.push(new DOMRect(own.x, own.y, 1, 1));
    const box = boxes.find((candidate) => overlap(candidate, this.area));
    return box && this.partOf(box, () => clippersOf(element));
  }

  /**
   * @param {Text} node
   * @param {Element} parent
   */
  showsText(node, parent) {
    this.range.selectNodeContents(node);
    return !!this.partOf(this.range.getBoundingClientRect(), () => (clips(parent) ? [parent, ...clippersOf(parent)] : clippersOf(parent)));
  }

  /**
   * Notes where a control is, unless something covers it, as a dialog does.
   * @param {Element} element
   */
  mark(element) {
    const part = this.options.marks ? this.partShown(element) : undefined;
    if (!part || (overlap(part, this.window) && freePoint(element, true).problem)) return;
    const { corner } = this.options;
    this.marks.push({ ...part, x: part.x + corner.x, y: part.y + corner.y, ref: refOf(element) });
  }

  /**
   * The options for the document in a frame, if any of that is in sight.
   * @param {Element} frame
   * @returns {RegionOptions | undefined}
   */
  through(frame) {
    const part = this.partShown(frame);
    if (!part) return undefined;
    const box = frame.getBoundingClientRect();
    const style = getComputedStyle(frame);
    const [x, y] = [box.x + frame.clientLeft + parseFloat(style.paddingLeft), box.y + frame.clientTop + parseFloat(style.paddingTop)];
    const { corner, marks } = this.options;
    return { area: { ...part, x: part.x - x, y: part.y - y }, corner: { x: corner.x + x, y: corner.y + y }, marks };
  }
}
