// Brings an element within reach of the mouse.

import { pictureOf } from "./clickable.js";
import { clippersOf } from "./containing.js";
import { renderedParent, tagOf } from "./dom.js";
import { kindOf } from "./fields.js";
import { boxesOf, brief, deepestAt, EMBEDDERS, freePoint, receives } from "./hits.js";
import { labelsOf } from "./names.js";
import { expectPress } from "./press.js";
import { elementOf } from "./refs.js";
import { isDisabled } from "./values.js";

/** @import { Point } from "./geometry.js" */
/** @import { Aim } from "./hits.js" */

/** @param {Element} element */
function isMoving(element) {
  return document.getAnimations().some(({ playState, effect }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target?.contains(element)) return false;
    const moves = effect.getKeyframes().some((frame) => /transform|translate|scale|left|top|right|bottom|margin/i.test(Object.keys(frame).join()));
    return moves && !effect.pseudoElement && Number(effect.getComputedTiming().endTime) <= 2000;
  });
}

/** @param {number} ref */
export function reveal(ref) {
  const element = elementOf(ref);
  const shown = [(element instanceof HTMLAreaElement && pictureOf(element)) || element, ...labelsOf(element)].find((candidate) => boxesOf(candidate).length > 0);
  shown?.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return !!shown;
}

/**
 * @param {number} ref
 * @param {{enabled: boolean, scroll: boolean, press: boolean, offset?: Point}} needs With press, a press that misses will be stopped.
 * @returns {Aim}
 */
export function aim(ref, { enabled, scroll, press, offset }) {
  const element = elementOf(ref);
  if (enabled && isDisabled(element)) return { problem: "is disabled" };
  if (isMoving(element)) return { problem: "is still moving" };
  const find = (/** @type {boolean} */ orLabel) => (offset ? pointAt(element, offset) : freePoint(element, orLabel));
  // A styled checkbox is often hidden, and its label takes the click.
  let found = scroll ? undefined : find(["checkbox", "radio"].includes(kindOf(element)));
  if (!found || found.problem) {
    reveal(ref);
    if (offset) revealPoint(element, offset);
    found = { ...find(true), scrolled: true };
  }
  if (press && !found.problem) expectPress(element, /** @type {Point} */ (found));
  return found;
}

/**
 * How an element and those around it turn, mirror and stretch what it holds.
 * @param {Element} element
 */
export function turnOf(element) {
  let turn = new DOMMatrix();
  for (let node = /** @type {Element | null} */ (element); node; node = renderedParent(node)) {
    const { rotate, scale, transform } = getComputedStyle(node);
    const own = new DOMMatrix(rotate.includes(" ") || rotate === "none" ? "" : `rotate(${rotate})`);
    if (scale !== "none") own.scaleSelf(...scale.split(" ").map(Number));
    turn = own.multiplySelf(new DOMMatrix(transform)).multiplySelf(turn);
  }
  return turn;
}

/**
 * Turns a point of a frame into a point of this document.
 * @param {number} frameRef
 * @param {Point} inner
 * @param {{reach: boolean, press: boolean}} needs With reach, the mouse has to get through to the frame there.
 * @returns {Aim}
 */
export function lift(frameRef, inner, { reach, press }) {
  const frame = /** @type {HTMLElement} */ (elementOf(frameRef));
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const [width, height] = [frame.offsetWidth || 1, frame.offsetHeight || 1];
  // However the frame is turned, its middle is the middle of its box, whose size also tells of any zoom.
  const right = frame.clientLeft + parseFloat(style.paddingLeft) + inner.x - width / 2;
  const down = frame.clientTop + parseFloat(style.paddingTop) + inner.y - height / 2;
  const { a, b, c, d } = turnOf(frame);
  const x = box.left + box.width * (0.5 + (a * right + c * down) / (Math.abs(a) * width + Math.abs(c) * height || 1));
  const y = box.top + box.height * (0.5 + (b * right + d * down) / (Math.abs(b) * width + Math.abs(d) * height || 1));
  const hit = reach ? deepestAt({ x, y }) : frame;
  if (hit !== frame) return { problem: hit ? `is covered by ${brief(hit)}` : "is outside the viewport" };
  if (press) expectPress(frame, { x, y });
  return { x, y };
}

/**
 * @param {Element} element
 * @param {Point} offset From its corner.
 * @returns {Aim}
 */
function pointAt(element, offset) {
  const { left, top } = element.getBoundingClientRect();
  const point = { x: left + offset.x, y: top + offset.y };
  const hit = deepestAt(point);
  if (!hit) return { problem: "is outside the viewport" };
  return receives(element, hit) ? { ...point, onFrame: EMBEDDERS.has(tagOf(hit)) } : { problem: `is covered by ${brief(hit)}` };
}

/**
 * Brings a place in an element that is larger than what shows it to the middle.
 * @param {Element} element
 * @param {Point} offset
 */
function revealPoint(element, offset) {
  for (const scroller of [...clippersOf(element), undefined]) {
    const { left, top } = element.getBoundingClientRect();
    const { x, y, width, height } = scroller?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
    (scroller ?? window).scrollBy({ left: left + offset.x - x - width / 2, top: top + offset.y - y - height / 2, behavior: "instant" });
  }
}
