// Finds blocks in a row that a reader can keep.

import { sameCounts } from "./counters.js";
import { clipHash, flagsOf, WOBBLE } from "./records.js";
import { FINE } from "./wire.js";

/** @import { Point } from "./geometry.js" */
/** @import { Patcher } from "./patcher.js" */
/** @import { Visit } from "./reading.js" */
/** @import { Slot, Told } from "./records.js" */

/** Finds how many old slots in a row can be kept, and measures only a few of them. */
export class Run {
  /** @type {number[]} For each slot that is still in its place and untouched, the index of the child after it. */
  ends = [];

  /**
   * @param {Patcher} patcher
   * @param {Visit} visit
   * @param {number} first
   * @param {Point} shift That of the first, from which a mere wobble is taken out.
   */
  constructor(patcher, visit, first, shift) {
    const { digest, oldCorner, old, resized } = patcher.draft;
    this.patcher = patcher;
    this.visit = visit;
    this.first = first;
    this.shift = shift;
    this.slots = /** @type {Told} */ (old).slots;
    this.flags = flagsOf(visit.inner);
    /** The move in the page. */
    this.by = { x: digest.corner.x - oldCorner.x + shift.x, y: digest.corner.y - oldCorner.y + shift.y };
    if (Math.abs(this.by.x) + Math.abs(this.by.y) <= WOBBLE) {
      [shift.x, shift.y, this.by] = [shift.x - this.by.x, shift.y - this.by.y, { x: 0, y: 0 }];
    }
    /** Whether what is laid out in a box further up may have stayed behind. */
    const shifted = this.by.x !== 0 || this.by.y !== 0;
    this.unsettled = patcher.scrolled || resized || shifted;
  }

  /** Returns the number of slots. Those between two that have moved alike are taken to have moved so too. */
  take() {
    this.ends.push(this.visit.next);
    let count = 0;
    for (let upTo = 1; upTo > count; ) {
      for (; count < upTo; count++) if (!this.pass(this.slots[this.first + count])) return count;
      const reach = this.reach(2 * count);
      if (reach > count && this.movesAlike(this.slots[this.first + reach - 1])) upTo = reach;
    }
    return count;
  }

  /**
   * How many slots, up to so many, still follow each other in the page.
   * @param {number} most
   */
  reach(most) {
    const { children, inner } = this.visit;
    const { ends } = this;
    while (ends.length < most) {
      const slot = this.slots[this.first + ends.length];
      let at = ends[ends.length - 1];
      if (!slot?.adjacent || this.patcher.marks.has(slot.told.element)) break;
      while (children[at] !== slot.told.element && writesNothing(children[at], inner.verbatim)) at++;
      if (children[at] !== slot.told.element) break;
      ends.push(at + 1);
    }
    return ends.length;
  }

  /** @param {Slot} slot */
  movesAlike(slot) {
    const shift = this.patcher.shiftOf(slot, this.visit.inner.place);
    return !!shift && Math.abs(shift.x - this.shift.x) + Math.abs(shift.y - this.shift.y) <= WOBBLE;
  }

  /**
   * Does to the counters and the extent what reading a slot would, unless it would now read otherwise.
   * @param {Slot} slot
   */
  pass({ told, x, y }) {
    const { counters, draft } = this.patcher;
    const { place, level } = this.visit.inner;
    const { extent, counts } = told;
    const left = (draft.digest.corner.x + x + this.shift.x) / FINE - (place?.dx ?? 0);
    const top = (draft.digest.corner.y + y + this.shift.y) / FINE - (place?.dy ?? 0);
    const mayHaveMoved = this.unsettled && told.holder <= level;
    if (!told.keepable || told.flags !== this.flags || mayHaveMoved) return false;
    if (place && told.clip !== clipHash(extent, place.clip, left, top)) return false;
    if (counts && !sameCounts(counts[0], counters.named)) return false;
    if (told.item !== undefined) {
      if (told.numbered && told.item !== counters.numberOf(told.element)) return false;
      counters.pass(told.element);
    }
    if (counts) [counters.named, counters.namedUses] = [counts[1], counters.namedUses + 1];
    draft.cover(left + extent.left, top + extent.top, left + extent.right, top + extent.bottom);
    return true;
  }
}

/**
 * Whether a node between two blocks is left out of any reading.
 * @param {Node | undefined} node
 * @param {boolean} verbatim
 */
function writesNothing(node, verbatim) {
  return node instanceof Text ? !verbatim && /^[ \t\r\n]+$/.test(node.data) : node instanceof Comment;
}
