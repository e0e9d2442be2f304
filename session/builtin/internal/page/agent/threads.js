// Finds the depth of a reply in a thread, or of an item in a tree, for a reading that has no boxes.

import { attribute, parentElementOf, tagOf } from "./dom.js";

/** The least and the most, in pixels, by which one level stands further in than the last. */
const LEAST_STEP = 4;
const LONGEST_STEP = 96;

/**
 * Blocks are of one kind if they have a class in common, or else lie in the same kind of element.
 * @param {Element} block
 */
function kindOf(block) {
  const name = attribute(block, "class")?.split(" ", 1)[0];
  return name ? `${tagOf(block)}.${name}` : `${tagOf(parentElementOf(block) ?? block)} ${tagOf(block)}`;
}

/**
 * Whether it is an indent that puts a text where it is, and not its length or a field before it.
 * @param {Text} text
 * @param {Element} block
 */
function startsItsLine(text, block) {
  const field = Element.prototype.querySelector.call(block, ":scope > :is(input, select, button), :scope > label > input");
  const followsField = !!field && !!(field.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_FOLLOWING);
  return !followsField && /^(?:start|left|justify|-webkit-left)$/.test(getComputedStyle(block).textAlign);
}

/**
 * A paragraph is one level deeper than the last of its kind if it starts further in. Paragraphs of other kinds, such as
 * the text under a reply's heading, are of the level that they come in.
 */
export class Threads {
  /** @type {Map<string, number>[]} For each open level, where each kind of paragraph starts in it. */
  levels = [new Map()];
  range = new Range();
  /** The top of the last paragraph. */
  top = -Infinity;

  /**
   * @param {Text} first The first text of a paragraph.
   * @param {Element} block The element whose paragraph it is.
   */
  depthOf(first, block) {
    this.range.selectNodeContents(first);
    const { left, top } = this.range.getClientRects()[0] ?? {};
    const { levels } = this;
    const isBeside = !(top > this.top + LEAST_STEP);
    if (left === undefined) return levels.length - 1;
    this.top = top;
    const kind = kindOf(block);
    if (isBeside) return levels.length - 1;
    const alike = levels.findLastIndex((starts) => (starts.get(kind) ?? Infinity) < left + LEAST_STEP);
    const step = left - (levels[alike]?.get(kind) ?? Infinity);
    const isDeeper = step >= LEAST_STEP && step <= LONGEST_STEP && startsItsLine(first, block);
    const startsWithin = (/** @type {Map<string, number>} */ starts) => [...starts.values()].some((start) => start < left + LEAST_STEP);
    const within = Math.max(0, levels.findLastIndex(startsWithin));
    // Another kind may have opened this level already.
    const depth = alike >= 0 && step < LEAST_STEP ? alike : isDeeper ? Math.max(alike + 1, within) : within;
    levels.length = Math.min(levels.length, depth + 1);
    (levels[depth] ??= new Map()).set(kind, left);
    return depth;
  }
}
