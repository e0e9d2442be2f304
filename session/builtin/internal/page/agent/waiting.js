// Waits for the page to run its tasks, paint and come to rest.

import { view } from "./geometry.js";

/** Resolves after the tasks that the page has queued. Its timers never fire if its scripts are turned off. */
export function afterQueuedTasks() {
  return matchMedia("(scripting: none)").matches ? undefined : new Promise((resolve) => setTimeout(resolve));
}

/**
 * Resolves as the last of so many frames begins, or after limit milliseconds, since a frame that is out of sight has none.
 * @param {number} count
 * @param {number} limit
 */
export function afterFrames(count, limit) {
  if (matchMedia("(scripting: none)").matches) return undefined;
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, limit);
    const next = () => (count-- > 0 ? requestAnimationFrame(next) : resolve(clearTimeout(timer)));
    next();
  });
}

/** Resolves once what has changed is laid out and painted. */
export function afterPaint() {
  return afterFrames(2, 250);
}

/** Two frames can be on their way to the screen, so only the start of a third shows that the first has arrived. */
export async function drawnView() {
  await afterFrames(3, 10_000);
  return view();
}

/** Resolves once the browser knows where this document's frames are, which on a busy machine takes a while. */
export function afterFramesPlaced() {
  return afterFrames(3, 2000);
}

/** Resolves once no more scroll events come. */
export async function afterScroll() {
  let moved = true;
  const note = () => (moved = true);
  addEventListener("scroll", note, { capture: true, passive: true });
  for (const deadline = performance.now() + 1000; moved && performance.now() < deadline; ) {
    moved = false;
    await afterPaint();
  }
  removeEventListener("scroll", note, { capture: true });
}
