// Scrolls the page, or the box in it that scrolls in its stead.

import { clippersOf } from "./containing.js";
import { queryDeep, renderedParent } from "./dom.js";
import { rectOf } from "./geometry.js";
import { elementOf, refOf } from "./refs.js";

/** @param {Element} element */
function scrollsDown(element) {
  if (element.scrollHeight <= element.clientHeight + 1) return false;
  if (element === document.scrollingElement) return true;
  return element !== document.documentElement && /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/** The box with the most area in sight, of those that scroll. */
function largestScroller() {
  let best;
  let bestArea = 0;
  for (const element of queryDeep("*")) {
    if (element === document.scrollingElement || !scrollsDown(element)) continue;
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const area = Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0)) * Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
    if (area > bestArea) [best, bestArea] = [element, area];
  }
  return best;
}

/** @param {number} ref Or 0, for the page. */
function scrollerOf(ref) {
  for (let element = ref ? elementOf(ref) : null; element; element = renderedParent(element)) {
    if (scrollsDown(element)) return element;
  }
  const page = document.scrollingElement;
  if (page && scrollsDown(page)) return page;
  return ref ? undefined : largestScroller();
}

/**
 * @param {number} ref
 * @param {"down" | "up" | "end" | "start"} to
 * @returns {"moved" | "stayed" | "nothing"} The last, if nothing in this document scrolls.
 */
export function scrollOn(ref, to) {
  const scroller = scrollerOf(ref);
  if (!scroller) return "nothing";
  const { scrollTop, scrollHeight, clientHeight } = scroller;
  const page = clientHeight * 0.9; // so that a line is not lost under a sticky bar
  scroller.scrollBy({ top: { down: page, up: -page, end: scrollHeight, start: -scrollHeight }[to], behavior: "instant" });
  return scroller.scrollTop === scrollTop ? "stayed" : "moved";
}

/** @param {Element} element */
function scrollsAcross(element) {
  return element.scrollWidth > element.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(element).overflowX);
}

/**
 * How much of its content a picture of an element, or without a ref of the page, leaves out because a box in it scrolls.
 * @param {number} ref
 * @returns {{ref: number, pixels: number} | undefined}
 */
export function hiddenByScroller(ref) {
  const within = ref ? elementOf(ref) : undefined;
  const scroller = within ? [within, ...within.querySelectorAll("*")].find((box) => scrollsDown(box) || scrollsAcross(box)) : largestScroller();
  return scroller && { ref: refOf(scroller), pixels: scroller.scrollHeight - scroller.clientHeight || scroller.scrollWidth - scroller.clientWidth };
}

/**
 * The part of an element that the boxes around it let be seen, and the innermost of them that hides some.
 * @param {number} ref
 */
export function unclippedPart(ref) {
  const element = elementOf(ref);
  let { left, top, right, bottom } = rectOf(element);
  let by = 0;
  for (const box of clippersOf(element)) {
    const { x, y } = rectOf(box);
    const { overflowX, overflowY } = getComputedStyle(box);
    const before = right - left + bottom - top;
    if (overflowX !== "visible") [left, right] = [Math.max(left, x + box.clientLeft), Math.min(right, x + box.clientLeft + box.clientWidth)];
    if (overflowY !== "visible") [top, bottom] = [Math.max(top, y + box.clientTop), Math.min(bottom, y + box.clientTop + box.clientHeight)];
    if (before - (right - left + bottom - top) > 1) by ||= refOf(box);
  }
  return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top), by };
}
