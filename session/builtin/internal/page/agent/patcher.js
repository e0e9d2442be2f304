// Turns a reading into a patch. It records what is written of each block, and the next time has the reader keep the
// blocks that nothing has touched, and those that turn out to read as before.

import { firstChildOf, isContent, isInline, nextSiblingOf, parentNodeOf, renderedChildren, shadowOf } from "./dom.js";
import { rectOf } from "./geometry.js";
import { clipHash, Draft, flagsOf, hasSize } from "./records.js";
import { idOf } from "./refs.js";
import { Run } from "./run.js";
import { fine, FINE, OP } from "./wire.js";

/** @import { Counters } from "./counters.js" */
/** @import { Point } from "./geometry.js" */
/** @import { Surroundings, Visit } from "./reading.js" */
/** @import { Marks, Slot, Told } from "./records.js" */
/** @import { Edges, Place } from "./layout.js" */
/** @import { Wire } from "./wire.js" */

/**
 * The box that tells where an element is. One that has none moves with its first child.
 * @param {Element} element
 * @returns {DOMRect}
 */
function anchorBox(element) {
  const box = rectOf(element);
  const first = box.width + box.height === 0 && getComputedStyle(element).display === "contents" && renderedChildren(element).find((node) => node instanceof Element);
  return first ? anchorBox(first) : box;
}

/** @param {Element} element */
function startsWithElement(element) {
  let node = firstChildOf(shadowOf(element) ?? element);
  while (node && !isContent(node)) node = nextSiblingOf(node);
  return node instanceof Element;
}

export class Patcher {
  /** @type {Draft[]} */
  drafts = [];
  /** @type {Slot | undefined} The record of the whole, once it is read. */
  root;
  /** Whether the reader will see anything else than before. */
  differs = true;

  /**
   * @param {Wire} wire
   * @param {Counters} counters
   * @param {Slot | undefined} old What the reader has.
   * @param {Marks} marks
   * @param {boolean} scrolled Whether anything has, since.
   */
  constructor(wire, counters, old, marks, scrolled) {
    this.wire = wire;
    this.counters = counters;
    this.old = old;
    this.marks = marks;
    this.scrolled = scrolled;
  }

  get draft() {
    return this.drafts[this.drafts.length - 1];
  }

  /** @param {Element} root */
  openRoot(root) {
    const draft = new Draft(root, undefined, rectOf(root), { x: 0, y: 0 }, 0, this.wire, this.counters);
    this.push(draft, this.old?.told.element === root ? this.old : undefined);
  }

  /**
   * @param {Draft} draft
   * @param {Slot | undefined} slot
   */
  push(draft, slot) {
    const outer = this.drafts.at(-1);
    if (slot) {
      draft.old = slot.told;
      draft.oldCorner = { x: (outer?.oldCorner.x ?? 0) + slot.x, y: (outer?.oldCorner.y ?? 0) + slot.y };
      draft.resized = !!outer?.resized || !hasSize(slot.told, draft.box);
    }
    this.drafts.push(draft);
    this.wire.digest = draft.digest;
  }

  /**
   * Whether all that is in an element has to be read again.
   * @param {Element} element
   */
  suspects(element) {
    const size = this.draft.element === element ? (this.draft.old?.size ?? 1) : 1;
    return (this.marks.get(element) ?? 0) >= size;
  }

  /**
   * Begins the record of an element that is about to be written, if it is a block or may hold nothing but blocks.
   * @param {Element} element
   * @param {string} tag
   * @param {boolean} inline
   * @param {Surroundings} inner
   * @param {number} elements
   */
  open(element, tag, inline, inner, elements) {
    const outer = this.draft;
    let draft;
    if (inline ? this.wire.paragraph < 0 && startsWithElement(element) : tag !== "br") {
      const { place } = inner;
      const box = place && anchorBox(element);
      const corner = place && box ? { x: fine(box.left + place.dx), y: fine(box.top + place.dy) } : outer.digest.corner;
      draft = new Draft(element, inner, box, corner, elements, this.wire, this.counters);
      draft.index = outer.find(element);
      if (draft.index >= 0) outer.cursor = draft.index + 1;
      this.push(draft, outer.old?.slots[draft.index]);
    }
    inner.suspect ||= this.suspects(element);
    return draft;
  }

  /** @param {Edges} box In the window, before any clipping. */
  noteBox({ left, top, right, bottom }) {
    this.draft.cover(left, top, right, bottom);
  }

  /** @param {number} level That of the box which the last element is laid out in. */
  noteHolder(level) {
    this.draft.holder = Math.min(this.draft.holder, level);
  }

  /** A frame's element is always written, so that the reader has somewhere to put the frame's own patch. */
  noteFrame() {
    this.draft.hasFrame = true;
  }

  /**
   * Ends a record. If the element reads as before, what has been written of it is taken back.
   * @param {number} elements How many have been read by now.
   * @param {boolean} cut
   */
  close(elements, cut) {
    const draft = /** @type {Draft} */ (this.drafts.pop());
    const { old, digest } = draft;
    const told = this.recordOf(draft, elements, cut);
    const sameRecord = !!old && old.hash === told.hash && old.slots.length === told.slots.length;
    const same = sameRecord && !draft.differs;
    const outer = this.drafts.at(-1);
    if (!outer) {
      this.root = { told, x: 0, y: 0, adjacent: false };
      this.differs = !same;
      return;
    }
    this.wire.digest = outer.digest;
    outer.differs ||= !same;
    outer.hasFrame ||= draft.hasFrame;
    const adjacent = outer.end === draft.start.ops;
    if (same && told.keepable && old.keepable) {
      // The reader's boxes stay as they are, though the page's may have moved by less than a pixel.
      told.slots = told.slots.map((slot, i) => ({ ...old.slots[i], told: slot.told }));
      this.wire.rewind(draft.start);
      this.writeKept(draft.index, 1, { x: digest.corner.x - draft.oldCorner.x, y: digest.corner.y - draft.oldCorner.y });
    } else {
      outer.kept = undefined;
    }
    const { left, top, right, bottom } = draft.extent;
    outer.cover(left, top, right, bottom);
    this.add({ told, x: digest.corner.x - outer.digest.corner.x, y: digest.corner.y - outer.digest.corner.y, adjacent });
  }

  /**
   * @param {Draft} draft
   * @param {number} elements
   * @param {boolean} cut
   * @returns {Told}
   */
  recordOf(draft, elements, cut) {
    const { counters } = this;
    const { element, inner, box, slots, holder, extent: covered } = draft;
    const [x, y] = [box?.left ?? 0, box?.top ?? 0];
    const extent = { left: covered.left - x, top: covered.top - y, right: covered.right - x, bottom: covered.bottom - y };
    const around = inner?.outer;
    return {
      ...{ element, slots, extent, holder },
      id: idOf(element),
      hash: draft.digest.hash,
      size: elements - draft.elements,
      width: box?.width ?? 0,
      height: box?.height ?? 0,
      flags: around ? flagsOf(around) : 0,
      clip: around?.place ? clipHash(extent, around.place.clip, x, y) : 0,
      keepable: this.wire.paragraph < 0 && !draft.hasFrame && !cut,
      hidden: !!inner && !(inner.visible && inner.place),
      item: counters.lists.get(parentNodeOf(element)) === draft.listed ? undefined : draft.item,
      numbered: counters.numberUses > draft.numberUses,
      counts: counters.namedUses > draft.namedUses ? [draft.counts, counters.named] : undefined,
    };
  }

  /** @param {Slot} slot */
  add(slot) {
    const { draft } = this;
    const { digest } = draft;
    draft.slots.push(slot);
    draft.holder = Math.min(draft.holder, slot.told.holder);
    draft.end = this.wire.ops.length;
    digest.add(OP.keep, slot.told.id);
    digest.addPoint(digest.corner.x + slot.x, digest.corner.y + slot.y);
  }

  /**
   * Tells the reader to keep adjacent old slots, in one piece with those just before if it can.
   * @param {number} index
   * @param {number} count
   * @param {Point} by
   */
  writeKept(index, count, by) {
    const { draft, wire } = this;
    const slots = /** @type {Told} */ (draft.old).slots.slice(index, index + count);
    const [{ told, adjacent }] = slots;
    const elements = slots.map((slot) => slot.told.element);
    const { kept } = draft;
    const movesAlike = kept?.by.x === by.x && kept.by.y === by.y;
    if (movesAlike && adjacent && kept.next === index && draft.end === wire.ops.length) wire.keepMore(elements);
    else wire.keep(told.id, elements, by);
    draft.kept = { next: index + count, by };
  }

  /**
   * Keeps as many children as it can, from the one that a visit has just come to, and moves the visit past them.
   * @param {Visit} visit
   * @returns {number} How many elements that were, with those in them.
   */
  keepFrom(visit) {
    const { draft, wire } = this;
    const { inner, children } = visit;
    const element = /** @type {Element} */ (children[visit.next - 1]);
    if (!draft.old || inner.suspect || this.marks.has(element)) return 0;
    const first = draft.find(element);
    const { slots } = draft.old;
    const inParagraph = first >= 0 && wire.paragraph >= 0;
    if (first < 0 || (inParagraph && isInline(getComputedStyle(element)))) return 0;
    const shift = this.shiftOf(slots[first], inner.place);
    if (!shift) return 0;

    const run = new Run(this, visit, first, shift);
    const count = run.take();
    if (count === 0) return 0;
    wire.endParagraph();
    const adjacent = draft.end === wire.ops.length;
    this.writeKept(first, count, run.by);
    let size = 0;
    for (let i = first; i < first + count; i++) {
      const slot = slots[i];
      const stays = shift.x === 0 && shift.y === 0 && i > first;
      this.add(stays ? slot : { told: slot.told, x: slot.x + shift.x, y: slot.y + shift.y, adjacent: i > first || adjacent });
      size += slot.told.size;
    }
    draft.cursor = first + count;
    visit.next = run.ends[count - 1];
    return size;
  }

  /**
   * Measures how far a slot has moved within the draft.
   * @param {Slot} slot
   * @param {Place | undefined} place
   * @returns {Point | undefined} Nothing if its size has changed, or its columns.
   */
  shiftOf({ told, x, y }, place) {
    if (!place) return { x: 0, y: 0 };
    const box = anchorBox(told.element);
    const last = told.hidden ? undefined : told.slots.at(-1);
    const columnsMoved = !!last && last.told.holder >= 0 && Math.abs(fine(anchorBox(last.told.element).left - box.left) - last.x) > FINE;
    if (!hasSize(told, box) || columnsMoved) return undefined;
    const { corner } = this.draft.digest;
    return { x: fine(box.left + place.dx) - corner.x - x, y: fine(box.top + place.dy) - corner.y - y };
  }
}
