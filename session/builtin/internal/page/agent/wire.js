// Writes a tree in the form that package tree reads, which says what each code means.

/** @import { Look } from "./looks.js" */

export const OP = { open: 0, close: 1, paragraph: 2, text: 3, state: 4, role: 5, ref: 6, id: 7, box: 8, level: 9, details: 10, link: 11, style: 12 };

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
 * @property {number} [caret]
 * @property {string} [marker]
 * @property {string} [hint]
 * @property {number} [colSpan]
 * @property {number} [rowSpan]
 * @property {number} [for]
 * @property {Rect} [content]
 */

export class Wire {
  /** @type {number[]} */
  ops = [];
  /** @type {string[]} */
  strings = [];
  /** @type {Map<string, number>} */
  stringIndexes = new Map();
  /** @type {Look[]} */
  styles = [];
  /** @type {Details[]} */
  details = [];
  /** The index of the string that text is being added to, or -1 between paragraphs. */
  paragraph = -1;
  runEnd = 0;

  /** @param {string} text */
  string(text) {
    let index = this.stringIndexes.get(text);
    if (index === undefined) {
      index = this.strings.push(text) - 1;
      this.stringIndexes.set(text, index);
    }
    return index;
  }

  /** @param {Look} look */
  style(look) {
    if (this.styles[look.index] !== look) look.index = this.styles.push(look) - 1;
    return look.index;
  }

  /**
   * @param {string} tag
   * @param {Look} look
   */
  open(tag, look) {
    this.ops.push(OP.open, this.string(tag), this.style(look));
  }

  /** @param {string} text */
  text(text) {
    if (this.paragraph < 0) {
      this.paragraph = this.strings.push("") - 1;
      this.ops.push(OP.paragraph, this.paragraph);
    }
    this.strings[this.paragraph] += text;
    this.ops.push(OP.text, text.length);
  }

  /**
   * Lengthens the last run, if nothing has come after it.
   * @param {string} text
   */
  moreText(text) {
    if (this.paragraph >= 0 && this.runEnd === this.ops.length) {
      this.strings[this.paragraph] += text;
      this.ops[this.runEnd - 1] += text.length;
      return;
    }
    this.text(text);
    this.runEnd = this.ops.length;
  }

  endParagraph() {
    this.paragraph = -1;
  }

  /** @param {Details} details */
  describe(details) {
    if (Object.keys(details).length > 0) this.ops.push(OP.details, this.details.push(details) - 1);
  }

  /**
   * One string crosses the debugger many times faster than the same values in arrays.
   * @param {object} about
   */
  encode(about) {
    return JSON.stringify({ ...about, ops: this.ops, strings: this.strings, styles: this.styles, details: this.details });
  }
}
