// Checks a press at the moment that it lands. The mouse's arrival may have moved the element, or covered it.

import { closedShadows, isFrame } from "./dom.js";
import { brief, deepestAt, receives } from "./hits.js";
import { afterQueuedTasks } from "./waiting.js";

/** @import { Point } from "./geometry.js" */

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];

/** If the host never asks for the verdict, the page must not stay deaf to a person's own mouse. */
const PRESS_LIMIT_MS = 5000;

/** @typedef {{hit?: boolean, missed?: string, stillThere?: boolean}} Verdict */

/** @type {{element: Element, point: Point, stop: AbortController, verdict: Verdict} | undefined} */
let expectedPress;

/**
 * Keeps the next press from the page, with the events that follow from it, unless it is on this element.
 * @param {Element} element
 * @param {Point} point
 */
export function expectPress(element, point) {
  expectedPress?.stop.abort();
  const stop = new AbortController();
  /** @type {Verdict} */
  const verdict = {};
  expectedPress = { element, point, stop, verdict };
  setTimeout(() => stop.abort(), PRESS_LIMIT_MS);

  /** @param {Event} event */
  function judge(event) {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const [target] = event.composedPath();
    // The path stops at a closed shadow root.
    const hit = target instanceof Element && !closedShadows.roots.has(target) ? target : deepestAt({ x: event.clientX, y: event.clientY });
    // A press that reaches a frame is seen only there. The browser gives it to the frame's element until it has
    // painted where the frame now is.
    if (!verdict.missed && !isFrame(element) && receives(element, hit)) {
      verdict.hit = true;
      stop.abort();
      return;
    }
    verdict.missed ??= hit ? brief(hit) : "nothing";
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of PRESS_EVENTS) addEventListener(type, judge, { capture: true, signal: stop.signal });
}

/**
 * Says where the press landed. This document may not have seen it, as when it went into a frame or the page kept it
 * to itself, and can then tell only whether the element is under the mouse.
 * @returns {Verdict}
 */
export function pressCheck() {
  if (!expectedPress) return {};
  const { element, point, stop, verdict } = expectedPress;
  stop.abort();
  expectedPress = undefined;
  if (verdict.hit || verdict.missed) return verdict;
  const under = deepestAt(point);
  return { stillThere: receives(element, under) && (isFrame(element) || !!under?.matches(":hover")) };
}

/** The verdict, once the page has run the tasks that a hit has queued. */
export async function settledVerdict() {
  const verdict = pressCheck();
  if (verdict.hit) await afterQueuedTasks();
  return { ...verdict, flushed: !!verdict.hit };
}
