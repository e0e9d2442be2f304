// Adds to a tree what it takes to lay a page out: where things are, whether they can be seen, and where the caret is.

import { hasStandIn } from "./clickable.js";
import { Counters } from "./counters.js";
import { attribute, firstChildOf, hasSideGap, isFrame, nextSiblingOf } from "./dom.js";
import { pixels, rectOf } from "./geometry.js";
import { ENOUGH_ALIKE } from "./kinds.js";
import { Looks, rgba } from "./looks.js";
import { isTick, MAX_VALUE } from "./states.js";
import { isSecret } from "./passwords.js";
import { isEditor } from "./values.js";
import { OP, STATE } from "./wire.js";

/** @import { Kind } from "./kinds.js" */
/** @import { Look } from "./looks.js" */
/** @import { Surroundings } from "./reading.js" */
/** @import { Details, Wire } from "./wire.js" */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges In the window's coordinates. */

/**
 * Where an element's content lies.
 * @typedef {object} Place
 * @property {Edges} clip Nothing outside it can be seen, even by scrolling.
 * @property {Edges} absoluteClip The same for what is positioned absolutely, which escapes some boxes.
 * @property {number} dx What turns the window's coordinates into the page's.
 * @property {number} dy
 */

/** @type {Edges} */
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

const ids = { next: 1, /** @type {WeakMap<Element, number>} */ numbers: new WeakMap() };

/** @param {Element} element */
function idOf(element) {
  let id = ids.numbers.get(element);
  if (id === undefined) {
    id = ids.next++;
    ids.numbers.set(element, id);
  }
  return id;
}

/**
 * @param {Edges} box
 * @param {Edges} clip
 */
function liesOutside(box, clip) {
  return box.right <= clip.left || box.left >= clip.right || box.bottom <= clip.top || box.top >= clip.bottom;
}

/** Counting costs three more properties an element, so it starts only once the document has shown a counter. */
let countsCounters = false;

export class Scene {
  looks = new Looks();
  counters = new Counters();
  range = new Range();
  /** @type {{node: Node, offset: number, before: Node | undefined} | undefined} The caret in rich text. */
  caret;

  /**
   * @param {Wire} wire
   * @param {Element | null} focused
   */
  constructor(wire, focused) {
    this.wire = wire;
    this.focused = focused;
    if (!(focused instanceof HTMLElement) || !focused.isContentEditable) return;
    const root = /** @type {Partial<Document>} */ (focused.getRootNode());
    const { focusNode: node, focusOffset: offset = 0 } = root.getSelection?.() ?? {};
    if (node) this.caret = { node, offset, before: node.childNodes[offset] };
  }

  /** Reports whether the reading has to be made again, with counters. */
  mustCount() {
    const again = this.counters.used && !countsCounters;
    countsCounters ||= again;
    return again;
  }

  /**
   * @param {Element} root
   * @returns {Place}
   */
  openRoot(root) {
    const style = getComputedStyle(root);
    const look = this.looks.of(style, false);
    const paper = [look.background ?? 0, rgba(getComputedStyle(document.documentElement).backgroundColor)].find((color) => color % 256 > 0);
    this.wire.open("body", { ...look, display: "block", position: "", clips: false, background: paper ?? 0 });
    this.wire.ops.push(OP.id, idOf(document.documentElement));
    if (countsCounters) this.counters.count(root, style);
    // Nothing scrolls to what lies above the page, or before the side at which its lines start.
    const clip = { ...EVERYWHERE, top: -scrollY, left: style.direction === "rtl" ? -Infinity : -scrollX };
    const place = { clip, absoluteClip: clip, dx: scrollX, dy: scrollY };
    this.addBox(rectOf(root), place);
    return place;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {Kind} kind
   */
  lookOf(element, tag, style, display, kind) {
    if (kind.look?.display === display && kind.alike >= ENOUGH_ALIKE && this.stillLooks(style, kind.look)) return kind.look;
    // The gap between two runs of text shows in their boxes, but not beside one that wraps.
    const next = nextSiblingOf(element);
    const touches = next instanceof Text && /^[\p{L}\p{N}]/u.test(next.data);
    const look = this.looks.of(style, touches && hasSideGap(style));
    if (tag === "svg") return style.fill.startsWith("rgb") ? { ...look, color: rgba(style.fill) } : look;
    kind.saw(look);
    return look;
  }

  /**
   * Checks what rules most often set by an element's place, such as the stripes of a table.
   * @param {CSSStyleDeclaration} style
   * @param {Look} look
   */
  stillLooks(style, look) {
    return look.display === "inline" || (style.backgroundColor === look.paper && style.position === (look.position || "static"));
  }

  /**
   * @param {Edges} box
   * @param {Place} place
   */
  addBox(box, { clip, dx, dy }) {
    const [left, top] = [Math.max(box.left, clip.left), Math.max(box.top, clip.top)];
    const [right, bottom] = [Math.min(box.right, clip.right), Math.min(box.bottom, clip.bottom)];
    this.wire.ops.push(OP.box, pixels(left + dx), pixels(top + dy), pixels(right - left), pixels(bottom - top));
  }

  /**
   * Writes an element's id and box, hands down the place of its content, and returns its states.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Look} look
   * @param {number} state
   * @param {Surroundings} inner
   * @param {Details} details
   */
  locate(element, tag, style, look, state, inner, details) {
    this.wire.ops.push(OP.id, idOf(element));
    let { place } = inner;
    if (!place) return state;
    this.annotate(element, tag, style, look, details);
    if (look.position === "fixed") {
      const clip = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
      place = { clip, absoluteClip: clip, dx: 0, dy: 0 };
    } else if (look.position === "absolute") {
      place = { ...place, clip: place.absoluteClip };
    }
    const flows = look.display === "contents" || (look.display === "inline" && firstChildOf(element) instanceof Text && element instanceof HTMLElement && !isFrame(element) && !REPLACED.has(tag));
    const box = flows ? undefined : rectOf(element);
    const faded = style.opacity === "0" && Element.prototype.getAnimations.call(element).length === 0;
    const hidden = look.display === "none" || (!!box && isClippedAway(box, style, look, place.clip));
    inner.place = undefined;
    if (element instanceof HTMLInputElement && (hidden || faded || state & STATE.invisible)) return this.standIn(element, hidden ? undefined : box, place, state);
    // An editor that draws its own text keeps a field, which nobody sees, where its caret is.
    if ((hidden || faded) && !(tag === "select" && !hidden) && !holdsEditorInput(element, tag, look)) return state | STATE.unseen;
    if (box) this.addBox(box, place);
    inner.place = box && (look.clips || look.position) ? placeInside(element, box, style, look, place, details) : place;
    if (look.position !== "fixed" && look.position !== "absolute") return state;
    const is = (/** @type {string} */ selector) => Element.prototype.matches.call(element, selector);
    return state | (is(":modal") ? STATE.modal : 0) | (is(":modal, :popover-open") ? STATE.popup : 0);
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Look} look
   * @param {Details} details
   */
  annotate(element, tag, style, look, details) {
    const [id, name] = [attribute(element, "id"), tag === "a" ? attribute(element, "name") : null];
    if (id || name) details.anchors = [id, name].flatMap((anchor) => anchor || []);
    if (countsCounters) this.counters.count(element, style);
    const marker = look.display.endsWith("list-item") ? this.counters.marker(element, style.listStyleType) : "";
    if (marker) details.marker = marker;
    if ((tag === "svg" || tag === "i") && isTick(element)) details.hint = "check";
    if (element instanceof HTMLLabelElement && element.control) details.for = idOf(element.control);
    if (element instanceof HTMLTableCellElement && element.colSpan > 1) details.colSpan = element.colSpan;
    if (element instanceof HTMLTableCellElement && element.rowSpan !== 1) details.rowSpan = element.rowSpan || 65534;
    if (element === this.focused && (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && !isSecret(element)) {
      const caret = element.selectionDirection === "backward" ? element.selectionStart : element.selectionEnd;
      details.caret = [...element.value.slice(0, Math.min(caret ?? Infinity, MAX_VALUE))].length;
    }
  }

  /**
   * A checkbox that the page hides, to draw one of its own, is still a control: its label stands for it. A transparent
   * input that has no such label, and still takes up room, is shown where it is.
   * @param {HTMLInputElement} input
   * @param {DOMRect | undefined} box
   * @param {Place} place
   * @param {number} state
   */
  standIn(input, box, place, state) {
    if (hasStandIn(input)) return (state & ~STATE.invisible) | STATE.control | STATE.unseen;
    if (!box || box.width <= 1 || state & STATE.invisible) return state | STATE.unseen;
    this.addBox(box, place);
    return state | STATE.control;
  }

  /**
   * @param {Text} node
   * @param {string} data
   * @param {boolean} blank
   * @param {Place} place
   * @param {number} state
   */
  addText(node, data, blank, place, state) {
    let box;
    if (!blank) {
      this.range.selectNodeContents(node);
      box = this.range.getBoundingClientRect();
      if (box.width === 0 || liesOutside(box, place.clip)) state |= STATE.unseen;
    }
    const add = (/** @type {string} */ text, /** @type {DOMRect | undefined} */ box) => {
      this.wire.text(text);
      if (box) this.addBox(box, place);
      if (state) this.wire.ops.push(OP.state, state);
    };
    if (this.caret?.node !== node) return add(data, box);
    add(data.slice(0, this.caret.offset), box);
    this.addCaret();
    add(data.slice(this.caret.offset), box);
  }

  addCaret() {
    this.wire.text("");
    this.wire.ops.push(OP.state, STATE.caret | STATE.unlisted);
  }

  /** @param {Node} next */
  markCaret(next) {
    if (this.caret?.before === next) this.addCaret();
  }

  /** @param {Element} element */
  markCaretAtEnd(element) {
    if (this.caret?.node === element && !this.caret.before) this.addCaret();
  }

  /**
   * Adds the text of a pseudo-element, and reports whether there is one.
   * @param {Element} element
   * @param {"::before" | "::after"} pseudo
   */
  generate(element, pseudo) {
    if (!(element instanceof HTMLElement)) return false;
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    if (content === "none" || content === "normal") return false;
    if (content === '""' || style.display === "none") return true;
    if (countsCounters) this.counters.count(element, style);
    const text = this.counters.text(element, content);
    if (text && style.visibility === "visible" && style.opacity !== "0" && !hidesText(style, text)) {
      const { wire } = this;
      wire.text(text);
      wire.ops.push(OP.state, STATE.generated | STATE.unlisted, OP.style, wire.style(this.looks.of(style, hasSideGap(style))));
    }
    return true;
  }
}

/**
 * Whether a pseudo-element shows a picture in place of its text.
 * @param {CSSStyleDeclaration} style
 * @param {string} text
 */
function hidesText(style, text) {
  const size = parseFloat(style.fontSize);
  return size === 0 || Math.abs(parseFloat(style.textIndent)) >= 100 || (style.overflow === "hidden" && parseFloat(style.width) < (text.length * size) / 4);
}

/** Elements whose children are not what is drawn. */
const REPLACED = new Set(["canvas", "video", "audio", "object", "textarea"]);

/**
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {Look} look
 * @param {Edges} clip
 */
function isClippedAway(box, style, look, clip) {
  if (look.clips && (box.width <= 1 || box.height <= 1)) return true;
  if (look.position === "absolute" && (/^rect\([01]px, [01]px, [01]px/.test(style.clip) || style.clipPath === "inset(50%)")) return true;
  return box.width > 0 && box.height > 0 && liesOutside(box, clip);
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {Look} look
 */
function holdsEditorInput(element, tag, look) {
  if (look.display === "none") return false;
  const only = firstChildOf(element);
  const wraps = only instanceof HTMLTextAreaElement && !nextSiblingOf(only) && look.position === "relative";
  return wraps || (look.position === "absolute" && (tag === "textarea" || isEditor(element)));
}

/**
 * @param {Element} element
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {Look} look
 * @param {Place} place
 * @param {Details} details
 * @returns {Place}
 */
function placeInside(element, box, style, look, place, details) {
  let { clip } = place;
  if (look.clips && !(element instanceof HTMLTextAreaElement) && box.height > 1) {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = element;
    const across = /auto|scroll/.test(style.overflowX) && scrollWidth > clientWidth + 1;
    const down = /auto|scroll/.test(style.overflowY) && scrollHeight > clientHeight + 1;
    if (across || down) details.content = { x: pixels(scrollLeft), y: pixels(scrollTop), w: pixels(scrollWidth), h: pixels(scrollHeight) };
    // Text that ends in an ellipsis is wanted whole, as a terminal has other ways to make room.
    const [clipsAcross, clipsDown] = [style.overflowX !== "visible" && style.textOverflow !== "ellipsis", style.overflowY !== "visible"];
    clip = { ...clip };
    if (across) Object.assign(clip, { left: -Infinity, right: Infinity });
    else if (clipsAcross) Object.assign(clip, { left: Math.max(clip.left, box.left), right: Math.min(clip.right, box.right) });
    if (down) Object.assign(clip, { top: -Infinity, bottom: Infinity });
    else if (clipsDown) Object.assign(clip, { top: Math.max(clip.top, box.top), bottom: Math.min(clip.bottom, box.bottom) });
  }
  return { ...place, clip, absoluteClip: look.position ? clip : place.absoluteClip };
}
