// What the patcher records of each block that a reader has been told.

import { parentNodeOf } from "./dom.js";
import { Digest, FINE, mix } from "./wire.js";

/** @import { Counters, Counts } from "./counters.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Surroundings } from "./reading.js" */
/** @import { Edges } from "./layout.js" */
/** @import { Wire } from "./wire.js" */

/**
 * What a reader has been told of an element, and all that this depended on. Nothing changes it once it is made.
 * @typedef {object} Told
 * @property {Element} element
 * @property {number} id
 * @property {number} hash
 * @property {number} size How many elements it is, with those in it.
 * @property {number} width
 * @property {number} height
 * @property {Slot[]} slots The records of what is in it.
 * @property {number} flags Those that it was handed.
 * @property {Edges} extent What its boxes cover, from its corner.
 * @property {number} clip A hash of how much of that could be seen.
 * @property {number} holder The least level of a box in which something of it is laid out.
 * @property {boolean} keepable It is whole paragraphs, with no frame in them, and was not cut short.
 * @property {boolean} hidden
 * @property {number | undefined} item Its number, if it is an item of a list.
 * @property {boolean} numbered It shows the number of an item.
 * @property {[Counts, Counts] | undefined} counts The counters before and after it, if it has to do with any.
 */

/**
 * A record's place in the one around it.
 * @typedef {object} Slot
 * @property {Told} told
 * @property {number} x In fractions of a pixel.
 * @property {number} y
 * @property {boolean} adjacent No node lies between it and the slot before.
 */

/**
 * The elements that may have changed. With each goes the greatest size at which all that is in it is read again too.
 * Every element around a marked one is marked.
 * @typedef {Map<Element, number>} Marks
 */

/** How far two measures of one place may differ, in fractions of a pixel. */
export const WOBBLE = 8;

/** A record that is being made. */
export class Draft {
  /** @type {Slot[]} */
  slots = [];
  /** @type {Edges} In the window. */
  extent = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  holder = Infinity;
  hasFrame = false;
  /** Whether any record in it differs from the old one. */
  differs = false;
  /** Whether it, or a box around it, has another size. */
  resized = false;
  /** The length of the ops after its last slot. */
  end = -1;
  /** @type {{next: number, by: Point} | undefined} The last slots, if they were kept: the old one after them, and their move. */
  kept;
  /** Where in the old slots to look first. */
  cursor = 0;
  /** @type {Map<Element, number> | undefined} */
  indexes;
  /** @type {Told | undefined} */
  old;
  /** The index of the old record in the old one around it. */
  index = -1;
  /** @type {Point} */
  oldCorner = { x: 0, y: 0 };

  /**
   * @param {Element} element
   * @param {Surroundings | undefined} inner
   * @param {DOMRect | undefined} box
   * @param {Point} corner
   * @param {number} elements How many have been read before it.
   * @param {Wire} wire
   * @param {Counters} counters
   */
  constructor(element, inner, box, corner, elements, wire, counters) {
    this.element = element;
    this.inner = inner;
    this.box = box;
    this.digest = new Digest(corner);
    this.elements = elements;
    this.start = wire.length();
    this.counts = counters.named;
    this.namedUses = counters.namedUses;
    this.numberUses = counters.numberUses;
    this.listed = counters.lists.get(parentNodeOf(element));
    this.item = counters.numberOf(element);
  }

  /**
   * The index of an element's old slot, or -1.
   * @param {Element} element
   */
  find(element) {
    const slots = this.old?.slots ?? [];
    for (let i = this.cursor; i < Math.min(slots.length, this.cursor + 8); i++) {
      if (slots[i].told.element === element) return i;
    }
    if (this.cursor >= slots.length) return -1;
    this.indexes ??= new Map(slots.map(({ told }, i) => [told.element, i]));
    return this.indexes.get(element) ?? -1;
  }

  /**
   * @param {number} left
   * @param {number} top
   * @param {number} right
   * @param {number} bottom
   */
  cover(left, top, right, bottom) {
    const { extent } = this;
    if (left < extent.left) extent.left = left;
    if (top < extent.top) extent.top = top;
    if (right > extent.right) extent.right = right;
    if (bottom > extent.bottom) extent.bottom = bottom;
  }
}

/** @param {Surroundings} around */
export function flagsOf({ named, unlisted, visible, pointer, verbatim, inControl, inLabel, inRow, awaited, place }) {
  return [named, unlisted, visible, pointer, verbatim, inControl, inLabel, inRow, awaited, place, place?.veiled].reduce((/** @type {number} */ sum, flag) => 2 * sum + Number(!!flag), 0);
}

/**
 * Sums up where a clip cuts into an extent. It is 0 if it does not.
 * @param {Edges} extent
 * @param {Edges} clip
 * @param {number} x The extent's corner, in the window.
 * @param {number} y
 */
export function clipHash({ left, top, right, bottom }, clip, x, y) {
  const depth = (/** @type {number} */ cut, /** @type {number} */ size) => (cut > 0 ? Math.floor(Math.min(cut, size + 1) + 0.37) : 0);
  const across = mix(mix(0, depth(clip.left - x - left, right - left)), depth(x + right - clip.right, right - left));
  return mix(mix(across, depth(clip.top - y - top, bottom - top)), depth(y + bottom - clip.bottom, bottom - top));
}

/**
 * @param {Told} told
 * @param {DOMRect | undefined} box
 */
export function hasSize({ width, height }, box) {
  return !box || FINE * (Math.abs(box.width - width) + Math.abs(box.height - height)) <= WOBBLE;
}
