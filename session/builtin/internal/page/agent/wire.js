// Writes a tree in the form that package tree reads, which says what each code means.

import { edgesOf } from "./edges.js";
import { pixels } from "./geometry.js";

/** @import { Point } from "./geometry.js" */
/** @import { Appearance } from "./styles.js" */
/** @import { Stacked } from "./stacking.js" */

export const OP = { open: 0, close: 1, paragraph: 2, text: 3, state: 4, role: 5, ref: 6, id: 7, box: 8, level: 9, details: 10, link: 11, style: 12, fine: 13, keep: 14 };

/** The browser places boxes to this fraction of a pixel. */
export const FINE = 64;

/** The bits of dom.State. */
export const STATE = {
  focused: 1 << 0,
  checked: 1 << 1,
  mixed: 1 << 2,
  selected: 1 << 3,
  pressed: 1 << 4,
  expanded: 1 << 5,
  expandable: 1 << 6,
  current: 1 << 7,
  required: 1 << 8,
  readOnly: 1 << 9,
  disabled: 1 << 10,
  invalid: 1 << 11,
  multiline: 1 << 12,
  multiple: 1 << 13,
  truncated: 1 << 14,
  control: 1 << 15,
  clickable: 1 << 16,
  editable: 1 << 17,
  caret: 1 << 18,
  modal: 1 << 19,
  popup: 1 << 20,
  generated: 1 << 21,
  unseen: 1 << 22,
  invisible: 1 << 23,
  listed: 1 << 24,
  unlisted: 1 << 25,
  lineNumber: 1 << 26,
  spacer: 1 << 27,
};

/** @typedef {{x: number, y: number, w: number, h: number}} Rect */

/**
 * The fields of dom.Details.
 * @typedef {object} Details
 * @property {string[]} [anchors]
 * @property {string[]} [states]
 * @property {string} [type]
 * @property {string} [value]
 * @property {string} [placeholder]
 * @property {string} [min]
 * @property {string} [max]
 * @property {string} [step]
 * @property {{label: string, value: string, selected: boolean, disabled: boolean}[]} [options]
 * @property {{label: string, value: string}[]} [suggestions]
 * @property {number} [caret]
 * @property {number} [selection]
 * @property {boolean} [diagram]
 * @property {number[]} [path]
 * @property {string} [marker]
 * @property {string} [hint]
 * @property {string} [picture]
 * @property {string} [notation]
 * @property {string} [opening]
 * @property {string} [closing]
 * @property {string} [tex]
 * @property {string} [language]
 * @property {number} [colSpan]
 * @property {number} [rowSpan]
 * @property {number} [for]
 * @property {Rect} [content]
 * @property {Stacked[]} [stack]
 */

/**
 * @param {number} hash
 * @param {number} n
 */
export function mix(hash, n) {
  hash = Math.imul(hash ^ n, 0x9e3779b1);
  return hash ^ (hash >>> 15);
}

/**
 * @param {number} hash
 * @param {string} text
 */
export function mixText(hash, text) {
  for (let i = 0; i < text.length; i++) hash = mix(hash, text.charCodeAt(i));
  return mix(hash, text.length);
}

/** Sums up what is written of one element, with its boxes counted from its corner, so that moving it changes nothing. */
export class Digest {
  hash = 1;

  /** @param {Point} corner In the page, in fractions of a pixel. */
  constructor(corner) {
    this.corner = corner;
  }

  /**
   * @param {number} code
   * @param {number} n
   */
  add(code, n) {
    this.hash = mix(mix(this.hash, code), n);
  }

  /** @param {string} text */
  addText(text) {
    this.hash = mixText(this.hash, text);
  }

  /**
   * Far down a page the browser's figures wobble, so they count only to a quarter of a pixel.
   * @param {number} x In the page, in fractions of a pixel.
   * @param {number} y
   */
  addPoint(x, y) {
    this.add(Math.round((4 * (x - this.corner.x)) / FINE), Math.round((4 * (y - this.corner.y)) / FINE));
  }
}

/** @typedef {{ops: number, strings: number, paragraphs: number, styles: number, details: number}} Length How much has been written. */

export class Wire {
  /** @type {number[]} */
  ops = [];
  /** @type {string[]} */
  strings = [];
  /** @type {Map<string, number>} */
  stringIndexes = new Map();
  /** @type {Appearance[]} */
  styles = [];
  /** @type {Details[]} */
  details = [];
  /**
   * They are sent after the other strings, one behind the other, so that a secret is found across them.
   * @type {{text: string, op: number, kept?: Element[]}[]} One that stands for kept elements has no op.
   */
  paragraphs = [];
  /** The index of the one that text is being added to, or -1 between paragraphs. */
  paragraph = -1;
  runEnd = 0;
  /** @type {Digest | undefined} Set for a reader who will ask for patches. */
  digest;

  /** @param {string} text */
  string(text) {
    this.digest?.addText(text);
    let index = this.stringIndexes.get(text);
    if (index === undefined) {
      index = this.strings.push(text) - 1;
      this.stringIndexes.set(text, index);
    }
    return index;
  }

  /** @param {Appearance} appearance */
  style(appearance) {
    this.digest?.add(OP.style, appearance.hash);
    if (this.styles[appearance.index] !== appearance) appearance.index = this.styles.push(appearance) - 1;
    return appearance.index;
  }

  /**
   * Writes a code whose operand is a plain number.
   * @param {number} code
   * @param {number} n
   */
  add(code, n) {
    this.digest?.add(code, n);
    this.ops.push(code, n);
  }

  /**
   * @param {string} tag
   * @param {Appearance} appearance
   */
  open(tag, appearance) {
    this.ops.push(OP.open, this.string(tag), this.style(appearance));
  }

  close() {
    this.digest?.add(OP.close, 0);
    this.ops.push(OP.close);
  }

  /**
   * @param {number} left In the page.
   * @param {number} top
   * @param {number} width
   * @param {number} height
   */
  box(left, top, width, height) {
    const [x, y] = [fine(left), fine(top)];
    const [wholeX, wholeY] = [Math.round(x / FINE), Math.round(y / FINE)];
    this.ops.push(OP.box, wholeX, wholeY, pixels(width), pixels(height));
    if (!this.digest) return;
    // A reader who moves the box later must round it as a new reading would.
    if (x % FINE || y % FINE) this.ops.push(OP.fine, x - wholeX * FINE, y - wholeY * FINE);
    this.digest.addPoint(x, y);
    this.digest.add(Math.round(4 * width), Math.round(4 * height));
  }

  /** @param {string} text */
  text(text) {
    if (this.paragraph < 0) {
      this.ops.push(OP.paragraph, 0);
      this.paragraph = this.paragraphs.push({ text: "", op: this.ops.length - 1 }) - 1;
    }
    this.digest?.addText(text);
    this.paragraphs[this.paragraph].text += text;
    this.ops.push(OP.text, text.length);
  }

  /**
   * Lengthens the last run, if nothing has come after it.
   * @param {string} text
   */
  moreText(text) {
    if (this.paragraph >= 0 && this.runEnd === this.ops.length) {
      this.digest?.addText(text);
      this.paragraphs[this.paragraph].text += text;
      this.ops[this.runEnd - 1] += text.length;
      return;
    }
    this.text(text);
    this.runEnd = this.ops.length;
  }

  endParagraph() {
    this.paragraph = -1;
  }

  /**
   * Has the reader keep elements that follow each other.
   * @param {number} id That of the first.
   * @param {Element[]} elements
   * @param {Point} by How far they have moved, in fractions of a pixel.
   */
  keep(id, elements, by) {
    this.ops.push(OP.keep, id, elements.length, by.x, by.y);
    this.paragraphs.push({ text: "", op: -1, kept: elements });
  }

  /** @param {Element[]} elements Those that follow the last that were kept, and have moved as they have. */
  keepMore(elements) {
    const { kept = [] } = this.paragraphs[this.paragraphs.length - 1];
    for (const element of elements) kept.push(element);
    this.ops[this.ops.length - 3] = kept.length;
  }

  /** @param {Details} details */
  describe(details) {
    if (Object.keys(details).length === 0) return;
    this.digest?.addText(JSON.stringify(details));
    this.ops.push(OP.details, this.details.push(details) - 1);
  }

  /** @returns {Length} */
  length() {
    return { ops: this.ops.length, strings: this.strings.length, paragraphs: this.paragraphs.length, styles: this.styles.length, details: this.details.length };
  }

  /**
   * Takes back all that has been written since, which must be whole paragraphs.
   * @param {Length} length
   */
  rewind({ ops, strings, paragraphs, styles, details }) {
    for (let i = strings; i < this.strings.length; i++) {
      if (this.stringIndexes.get(this.strings[i]) === i) this.stringIndexes.delete(this.strings[i]);
    }
    [this.ops.length, this.strings.length, this.paragraphs.length] = [ops, strings, paragraphs];
    [this.styles.length, this.details.length, this.runEnd] = [styles, details, 0];
  }

  /**
   * One string crosses the debugger many times faster than the same values in arrays.
   * @param {object} about
   */
  encode(about) {
    const { strings } = this;
    for (const { text, op, kept } of this.paragraphs) {
      if (kept) strings.push(...edgesOf(kept));
      else this.ops[op] = strings.push(text) - 1;
    }
    return JSON.stringify({ ...about, ops: this.ops, strings, styles: this.styles, details: this.details });
  }
}

/**
 * A length in fractions of a pixel. The browser lays out nothing past this range.
 * @param {number} length
 */
export function fine(length) {
  return Math.round(FINE * Math.max(-(2 ** 25), Math.min(2 ** 25, length))) || 0;
}
