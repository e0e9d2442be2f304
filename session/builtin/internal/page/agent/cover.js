// Measures what must be covered in a picture, and watches between two scans whether any of it has moved, come or gone.

import { turnOf } from "./aim.js";
import { clippersOf, clips } from "./containing.js";
import { closedShadows, renderedParent, tagOf } from "./dom.js";
import { rectOf, view } from "./geometry.js";
import { isSecret, showsDots } from "./passwords.js";
import { refOf } from "./refs.js";
import { fieldText, Shown } from "./shown.js";
import { afterFrames, afterPaint } from "./waiting.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{piece: number, from: number, to: number}} Place */

/** A watch ends when nobody has looked for this long. */
const IDLE_MS = 3000;
/** A script sets a field with no event, so fields are compared this often. */
const FIELD_MS = 16;
/** A pattern may match only once all of a text is typed, so a field stays covered for this long after a key. */
const TYPING_MS = 1000;
/** More text than this that came and went between two scans is not worth searching. */
const MOST_PASSING = 1 << 20;

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return { x, y, width: Math.min(a.x + a.width, b.x + b.width) - x, height: Math.min(a.y + a.height, b.y + b.height) - y };
}

/**
 * A box may clip along one axis only, or with a margin, and most parts of a table do not at all.
 * @param {Element} element
 */
function surelyClips(element) {
  const { overflow, display } = getComputedStyle(element);
  return !/visible|clip/.test(overflow) && !display.startsWith("table");
}

/**
 * The boxes in which a mark can be seen.
 * @param {Range | Element} mark
 * @returns {Box[]}
 */
function boxesOf(mark) {
  const isText = mark instanceof Range;
  const start = isText ? mark.startContainer : mark;
  let element = start instanceof Element ? start : renderedParent(/** @type {Element} */ (start));
  while (element && getComputedStyle(element).display === "contents") element = renderedParent(element);
  if (!element?.checkVisibility({ visibilityProperty: true })) return [];
  const clippers = [...(isText && clips(element) ? [element] : []), ...clippersOf(element)].filter(surelyClips).map(rectOf);
  // A shadow or a slant takes a letter a little beyond its box.
  const margin = isText ? 2 : 0;
  return Array.from(isText ? mark.getClientRects() : Element.prototype.getClientRects.call(mark))
    .filter(({ width, height }) => width > 0 && height > 0)
    .map(({ x, y, width, height }) => clippers.reduce(overlap, { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin }))
    .filter(({ width, height }) => width > 0 && height > 0);
}

/**
 * Where a frame shows its document. Only one that is neither turned nor mirrored has a scale.
 * @param {Element} element
 */
function placeOf(element) {
  const frame = /** @type {HTMLElement} */ (element);
  const { x, y, width, height } = rectOf(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const { a, b, c, d, is2D } = turnOf(frame);
  const upright = b === 0 && c === 0 && Math.min(a, d) > 0;
  const scale = is2D && upright ? { x: width / (frame.offsetWidth || 1), y: height / (frame.offsetHeight || 1) } : { x: 0, y: 0 };
  const corner = { x: x + (frame.clientLeft + parseFloat(paddingLeft)) * scale.x, y: y + (frame.clientTop + parseFloat(paddingTop)) * scale.y };
  return { ref: refOf(frame), shown: boxesOf(frame)[0], corner, scale };
}

function windowSize() {
  return [innerWidth, innerHeight, document.documentElement?.clientWidth, document.documentElement?.clientHeight].join();
}

/** @type {Map<string, Watch>} */
const watches = new Map();

class Watch {
  /** @type {Shown | undefined} */
  shown;
  dirty = true;
  /** Text that the document held at some moment since the last scan. */
  passing = "";
  /** @type {(Range | Element)[]} */
  marks = [];
  /** @type {Element[]} The frames that hold something to cover. */
  tracked = [];
  /** Where the marks and those frames were when they were last measured, and how large the window was. */
  measured = { places: "", size: "", scrollX, scrollY };
  moved = false;
  /** @type {Box[]} Where they were while a picture of the whole page had the window at another size. */
  trail = [];
  /** @type {Map<EventTarget, number>} */
  typedAt = new Map();
  sampling = false;
  lookedAt = performance.now();

  /** @param {string} id */
  constructor(id) {
    this.stop = new AbortController();
    this.mutations = new MutationObserver((records) => this.take(records));
    const timer = setInterval(() => {
      this.compareFields();
      if (performance.now() - this.lookedAt < IDLE_MS) return;
      clearInterval(timer);
      watches.delete(id);
      this.stop.abort();
      this.mutations.disconnect();
    }, FIELD_MS);
  }

  /** @param {MutationRecord[]} records */
  take(records) {
    for (const { type, oldValue, removedNodes } of records) {
      this.dirty = true;
      this.pass(type === "characterData" ? oldValue : Array.from(removedNodes, (node) => node.textContent).join(""));
    }
  }

  /** @param {string | null} text */
  pass(text) {
    if (text && this.passing.length < MOST_PASSING) this.passing += text + "\n";
  }

  compareFields() {
    for (const [field, text] of this.shown?.fields ?? []) {
      if (fieldText(field) === text) continue;
      if (!(field instanceof HTMLInputElement && showsDots(field))) this.pass(text);
      this.shown?.fields.set(field, fieldText(field));
      this.dirty = true;
    }
  }

  /** @param {boolean} thorough */
  collect(thorough) {
    this.dirty = false;
    this.shown = new Shown(thorough);
    for (const root of [document, ...this.shown.roots]) {
      this.mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true, characterDataOldValue: true });
      root.addEventListener("input", this.noteKey, { capture: true, passive: true, signal: this.stop.signal });
    }
    return this.shown;
  }

  noteKey = (/** @type {Event} */ event) => {
    if (event instanceof InputEvent && event.data?.length === 1) this.typedAt.set(event.composedPath()[0], performance.now());
  };

  /** The boxes of the marks, but for the fields that show dots. */
  boxes() {
    const isDots = (/** @type {Range | Element} */ mark) => mark instanceof HTMLInputElement && showsDots(mark) && mark.value !== "";
    return this.marks.filter((mark) => !isDots(mark)).flatMap(boxesOf);
  }

  sample() {
    const all = [...this.boxes(), ...this.tracked.flatMap(boxesOf)];
    if (windowSize() === this.measured.size) this.moved ||= JSON.stringify(all) !== this.measured.places;
    else this.trail.push(...all.map((box) => ({ ...box, x: box.x + scrollX - this.measured.scrollX, y: box.y + scrollY - this.measured.scrollY })));
  }

  measure() {
    const boxes = this.boxes();
    this.measured = { places: JSON.stringify([...boxes, ...this.tracked.flatMap(boxesOf)]), size: windowSize(), scrollX, scrollY };
    const eachFrame = () => {
      this.sampling = !this.stop.signal.aborted && this.marks.length + this.tracked.length > 0;
      if (!this.sampling) return;
      this.sample();
      requestAnimationFrame(eachFrame);
    };
    if (!this.sampling) eachFrame();
    return boxes;
  }
}

/**
 * Tells what has happened since the last scan. The pieces are left out if they are the same.
 * @param {string} id
 * @param {{thorough: boolean, again: boolean, settle: boolean}} options With again, the pieces are collected and sent anyway.
 */
export async function scanForCover(id, { thorough, again, settle }) {
  const fresh = !watches.has(id);
  const watch = watches.get(id) ?? new Watch(id);
  watches.set(id, watch);
  watch.lookedAt = performance.now();
  // A frame in a process of its own may not have drawn what it now holds, and the page learns of a scroll a frame late.
  if (fresh && settle) await afterPaint();
  else if (watch.measured.places.length > "[]".length) await afterFrames(1, 100);
  watch.take(watch.mutations.takeRecords());
  watch.compareFields();
  watch.sample();
  const { passing, moved, trail } = watch;
  const collected = watch.dirty || again || !watch.shown;
  const shown = collected ? watch.collect(thorough) : /** @type {Shown} */ (watch.shown);
  Object.assign(watch, { passing: "", moved: false, trail: [] });
  return JSON.stringify({
    ...{ fresh, passing, trail, moved: moved || passing.length >= MOST_PASSING },
    pieces: collected ? shown.pieces.map(({ text }) => text.toWellFormed()) : null,
    frames: shown.frames.map(placeOf),
    suspects: closedShadows.suspects.length > 0,
    // These are covered whatever the text, so the host must ask for their boxes.
    hasOwn: watch.marks.length + watch.tracked.length + watch.typedAt.size > 0 || [...shown.fields.keys()].some(holdsPassword) || shown.drawings.some(isPlugIn),
    view: view(),
    offset: { x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0 },
  });
}

/** @param {Element} field */
function holdsPassword(field) {
  return /** @type {HTMLInputElement} */ (field).value !== "" && isSecret(field);
}

/** @param {Element} drawing */
function isPlugIn(drawing) {
  return tagOf(drawing) !== "canvas";
}

/**
 * Marks places in the pieces of the last scan, and returns all that is to be covered.
 * @param {string} id
 * @param {{places: Place[], frames: number[], secret: boolean, thorough: boolean, typing: boolean}} options With secret, some place holds one.
 */
export function markPlaces(id, { places, frames, secret, thorough, typing }) {
  const watch = watches.get(id);
  if (!watch?.shown) return { unplaced: true };
  const { pieces, fields, drawings } = watch.shown;
  let unplaced = false;
  const marks = places.flatMap(({ piece, from, to }) => {
    const { node, offset = 0, pseudo } = pieces[piece];
    if (!node) return [];
    if (node instanceof Element) {
      unplaced ||= pseudo !== undefined && ["absolute", "fixed"].includes(getComputedStyle(node, pseudo).position) && node.checkVisibility();
      return /** @type {(Range | Element)[]} */ ([node]);
    }
    const range = new Range();
    range.setStart(node, Math.min(node.length, offset + from));
    range.setEnd(node, Math.min(node.length, offset + to));
    return [range];
  });
  const passwords = [...fields.keys()].filter(holdsPassword);
  // A canvas has no text to search, so it counts as showing a secret that its document holds.
  const holdsSecret = thorough && (secret || passwords.length > 0);
  for (const [target, at] of watch.typedAt) if (!typing || performance.now() - at > TYPING_MS) watch.typedAt.delete(target);
  const typedInto = [...watch.typedAt.keys()].filter((target) => target instanceof Element);
  watch.marks = [...new Set([...marks, ...passwords, ...typedInto, ...drawings.filter((drawing) => (isPlugIn(drawing) ? thorough : holdsSecret))])];
  watch.tracked = watch.shown.frames.filter((frame) => frames.includes(refOf(frame)));
  return { boxes: watch.measure(), unplaced, marked: watch.marks.length > 0, holdsSecret };
}
