// The commands that read a document: whole, or as a patch to what a reader has.

import { closedShadows, queryDeep } from "./dom.js";
import { pixels, viewport } from "./geometry.js";
import { mirrorOf } from "./mirror.js";
import { readTree } from "./reading.js";
import { documentKey, elementOf, refOf } from "./refs.js";

/** @import { Following } from "./mirror.js" */
/** @import { TreeOptions, TreeReader } from "./reading.js" */

/**
 * @param {number} ref Where to start, or 0 for the whole document.
 * @param {TreeOptions} options
 * @param {number} depth
 */
export function tree(ref, options, depth) {
  return answerOf(readTree(ref ? elementOf(ref) : undefined, options, depth), false);
}

/**
 * Reads what has changed since a reader's version. If elements have come that the debugger has yet to search for
 * listeners, it only says so.
 * @param {Following} following
 * @param {TreeOptions} options
 * @param {boolean} searched Whether it has just done so.
 */
export function patch(following, options, searched) {
  const mirror = mirrorOf(following.reader);
  if (!searched && mirror.wantsSearch(following)) return { search: true };
  const reader = mirror.read(following, options);
  return answerOf(reader, reader.cut && reader.options.maxElements < options.maxElements);
}

/**
 * @param {TreeReader} reader
 * @param {boolean} partial Whether the next patch will bring more.
 */
function answerOf(reader, partial) {
  const { options } = reader;
  const { width, height } = viewport();
  const scroller = options.geometry ? (document.scrollingElement ?? document.documentElement) : null;
  const { navigation } = /** @type {{navigation?: {currentEntry: {key: string} | null}}} */ (/** @type {unknown} */ (window));
  const frame = reader.wire.encode({
    title: document.title,
    url: location.href,
    base: reader.base,
    key: documentKey,
    entry: navigation?.currentEntry?.key ?? "",
    loading: document.readyState !== "complete",
    cut: reader.cut,
    partial,
    viewport: { x: pixels(scrollX), y: pixels(scrollY), w: width, h: height },
    size: { w: scroller?.scrollWidth, h: scroller?.scrollHeight },
  });
  const pdf = document.contentType === "application/pdf";
  return { frame, pdf, shadows: reader.shadows, frames: reader.frames, custom: reader.custom, elements: reader.elements, suspects: closedShadows.suspects.length, marks: reader.region?.marks };
}

export function listFrames() {
  return { url: location.href, name: window.name, frames: queryDeep("iframe, frame").map(refOf) };
}
