// Finds the point at which the mouse reaches an element.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Partial<Point> & {problem?: string, scrolled?: boolean, onFrame?: boolean}} Aim */

/** @param {Element} element */
function brief(element) {
  const id = attribute(element, "id");
  const firstClass = attribute(element, "class")?.trim().split(/\s+/)[0];
  const text = squeeze(contentOf(element));
  return quote(`<${tagOf(element)}${id ? "#" + id : firstClass ? "." + firstClass : ""}>${text && " " + text}`, 80);
}

/** @param {Point} point */
function deepestAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/**
 * @param {Element} element
 * @param {Element | null} hit
 */
function receives(element, hit) {
  for (let node = hit; node; node = renderedParent(node)) {
    if (node === element || (node instanceof HTMLLabelElement && node.control === element)) return true;
    // What is slotted into an element counts, to a hit test, as part of the element's host.
    if (shadowOf(node)?.contains(element) && element.querySelector("slot") && node.contains(hit)) return true;
  }
  return false;
}

/**
 * @param {Element} element
 * @returns {DOMRect[]}
 */
function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  const contents = getComputedStyle(element).display === "contents";
  if (!contents && !element.checkVisibility({ visibilityProperty: true })) return [];
  const own = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  return own.length > 0 ? own : renderedChildren(element).flatMap((node) => (node instanceof Element ? boxesOf(node) : []));
}

/** The elements that can hold another document. */
const EMBEDDERS = new Set(["iframe", "frame", "object", "embed"]);

/** @type {[number, number][]} Where in a box to try, as fractions of its sides. */
const SPOTS = [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.1], [0.5, 0.9]];

/**
 * @param {Element} element
 * @param {boolean} orLabel Whether a point on its label will do.
 * @returns {Aim}
 */
function freePoint(element, orLabel) {
  const boxes = [element, ...(orLabel ? labelsOf(element) : [])].flatMap(boxesOf);
  let problem = boxes.length > 0 ? "is outside the viewport" : "is not visible";
  let cover;
  for (const box of boxes.slice(0, 20)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const [across, down] of width > 0 && height > 0 ? SPOTS : []) {
      const point = { x: left + width * across, y: top + height * down };
      const hit = deepestAt(point);
      if (hit && receives(element, hit)) return { ...point, onFrame: EMBEDDERS.has(tagOf(hit)) };
      cover ??= hit;
    }
  }
  if (cover) problem = `is covered by ${brief(cover)}`;
  return { problem };
}

/** @param {Element} element */
function isMoving(element) {
  return document.getAnimations().some(({ playState, effect }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target?.contains(element)) return false;
    const moves = effect.getKeyframes().some((frame) => /transform|translate|scale|left|top|right|bottom|margin/i.test(Object.keys(frame).join()));
    return moves && !effect.pseudoElement && Number(effect.getComputedTiming().endTime) <= 2000;
  });
}

/** @param {number} ref */
function reveal(ref) {
  const element = elementOf(ref);
  const shown = [(element instanceof HTMLAreaElement && pictureOf(element)) || element, ...labelsOf(element)].find((candidate) => boxesOf(candidate).length > 0);
  shown?.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return !!shown;
}

/**
 * @param {number} ref
 * @param {{enabled: boolean, scroll: boolean, press: boolean}} needs With press, a press that misses will be stopped.
 * @returns {Aim}
 */
function aim(ref, { enabled, scroll, press }) {
  const element = elementOf(ref);
  if (enabled && isDisabled(element)) return { problem: "is disabled" };
  if (isMoving(element)) return { problem: "is still moving" };
  // A styled checkbox is often hidden, and its label takes the click.
  let found = scroll ? undefined : freePoint(element, ["checkbox", "radio"].includes(kindOf(element)));
  if (!found || found.problem) {
    reveal(ref);
    found = { ...freePoint(element, true), scrolled: true };
  }
  if (press && !found.problem) expectPress(element, /** @type {Point} */ (found));
  return found;
}

/**
 * How an element and those around it turn, mirror and stretch what it holds.
 * @param {Element} element
 */
function turnOf(element) {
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
function lift(frameRef, inner, { reach, press }) {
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

/** The part of the page that is shown. The mouse and screenshots count from its corner. */
function view() {
  const { pageLeft = scrollX, pageTop = scrollY } = visualViewport ?? {};
  return { ...viewport(), pageLeft, pageTop, pixelRatio: devicePixelRatio };
}

/**
 * Resolves as the last of so many frames begins, or after limit milliseconds, since a frame that is out of sight has none.
 * @param {number} count
 * @param {number} limit
 */
function afterFrames(count, limit) {
  if (matchMedia("(scripting: none)").matches) return undefined;
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, limit);
    const next = () => (count-- > 0 ? requestAnimationFrame(next) : resolve(clearTimeout(timer)));
    next();
  });
}

/** Resolves once what has changed is laid out and painted. */
function afterPaint() {
  return afterFrames(2, 250);
}

/** Two frames can be on their way to the screen, so only the start of a third shows that the first has arrived. */
async function drawnView() {
  await afterFrames(3, 10_000);
  return view();
}

/** Resolves once the browser knows where this document's frames are, which on a busy machine takes a while. */
function afterFramesPlaced() {
  return afterFrames(3, 2000);
}

/** Resolves once no more scroll events come. */
async function afterScroll() {
  let moved = true;
  const note = () => (moved = true);
  addEventListener("scroll", note, { capture: true, passive: true });
  for (const deadline = performance.now() + 1000; moved && performance.now() < deadline; ) {
    moved = false;
    await afterPaint();
  }
  removeEventListener("scroll", note, { capture: true });
}
