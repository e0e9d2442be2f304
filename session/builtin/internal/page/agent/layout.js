// Adds to a tree what it takes to lay a page out: where things are, whether they can be seen, and where the caret is.

import { hasStandIn } from "./clickable.js";
import { isInTopLayer } from "./containing.js";
import { Counters } from "./counters.js";
import { describeShape } from "./diagrams.js";
import { attribute, firstChildOf, hasSideGap, isFrame, nextSiblingOf, shadowOf, tagOf } from "./dom.js";
import { mayHaveGenerated } from "./generated.js";
import { pixels, rectOf } from "./geometry.js";
import { stretchedBox } from "./hits.js";
import { languageOf } from "./listings.js";
import { changedAppearance, StyleTable, rgba } from "./styles.js";
import { isSecret } from "./passwords.js";
import { idOf } from "./refs.js";
import { Stacking } from "./stacking.js";
import { describeCaret, isTick } from "./states.js";
import { isEditor } from "./values.js";
import { OP, STATE } from "./wire.js";

/** @import { Patcher } from "./patcher.js" */
/** @import { Appearance } from "./styles.js" */
/** @import { Surroundings } from "./reading.js" */
/** @import { Details, Wire } from "./wire.js" */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges In the window's coordinates. */

/**
 * Where an element's content lies.
 * @typedef {object} Place
 * @property {Edges} clip Nothing outside it can be seen, even by scrolling.
 * @property {number} dx What turns the window's coordinates into the page's.
 * @property {number} dy
 * @property {boolean} [veiled] Nothing in it is drawn, but for what lies in the top layer.
 */

/** @type {Edges} */
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** @type {Edges} */
const NOWHERE = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

/**
 * @param {Edges} box
 * @param {Edges} clip
 */
function liesOutside(box, clip) {
  const beside = box.right <= clip.left || box.left >= clip.right;
  return beside || box.bottom <= clip.top || box.top >= clip.bottom;
}

/** Counting costs three more properties an element, so it starts only once the document has shown a counter. */
let countsCounters = false;

export class LayoutWriter {
  styles = new StyleTable();
  counters = new Counters();
  /** Whether the counters are counted. */
  counts = countsCounters;
  stacking = new Stacking();
  range = new Range();
  /** @type {Patcher | undefined} */
  patcher;
  /** @type {Place} That of the page itself. */
  page = { clip: EVERYWHERE, dx: scrollX, dy: scrollY };
  /** @type {{node: Node, offset: number, before: Node | undefined} | undefined} The caret in rich text. */
  caret;
  /** @type {Range | undefined} What is selected in rich text. */
  selected;

  /**
   * @param {Wire} wire
   * @param {Element | null} focused
   * @param {(element: Element, style: CSSStyleDeclaration) => boolean} awaitsScroll
   */
  constructor(wire, focused, awaitsScroll) {
    this.awaitsScroll = awaitsScroll;
    this.wire = wire;
    this.focused = focused;
    if (!(focused instanceof HTMLElement) || !focused.isContentEditable) return;
    const root = /** @type {Partial<Document>} */ (focused.getRootNode());
    const { focusNode: node, focusOffset: offset = 0 } = root.getSelection?.() ?? {};
    if (node) this.caret = { node, offset, before: node.childNodes[offset] };
    const selection = root.getSelection?.();
    if (selection?.rangeCount && !selection.isCollapsed) this.selected = selection.getRangeAt(0);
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
    const appearance = this.styles.of(style, false);
    const paper = [appearance.background ?? 0, rgba(getComputedStyle(document.documentElement).backgroundColor)].find((color) => color % 256 > 0);
    this.wire.open("body", changedAppearance(appearance, { display: "block", position: "", clips: false, background: paper ?? 0 }));
    this.wire.add(OP.id, idOf(document.documentElement));
    if (countsCounters) this.counters.count(root, style);
    // Nothing scrolls to what lies above the page, or before the side at which its lines start.
    this.page.clip = { ...EVERYWHERE, top: -scrollY, left: style.direction === "rtl" ? -Infinity : -scrollX };
    this.addBox(rectOf(root), this.page);
    return this.page;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   */
  appearanceOf(element, tag, style, display) {
    // The gap between two runs of text shows in their boxes, but not beside one that wraps.
    const next = nextSiblingOf(element);
    const touches = next instanceof Text && /^[\p{L}\p{N}]/u.test(next.data);
    const appearance = this.styles.of(style, touches && hasSideGap(style), display, tag);
    if (tag === "svg" && style.fill.startsWith("rgb")) return changedAppearance(appearance, { color: rgba(style.fill) });
    // What a transformed box holds is fixed to that, and not to the window.
    const scrollsAlong = appearance.position === "fixed" && !!this.stacking.holderOf(element, "fixed");
    return scrollsAlong ? changedAppearance(appearance, { position: "absolute" }) : appearance;
  }

  /**
   * @param {Edges} box
   * @param {Place} place
   */
  addBox(box, { clip, dx, dy }) {
    const [left, top] = [Math.max(box.left, clip.left), Math.max(box.top, clip.top)];
    const [right, bottom] = [Math.min(box.right, clip.right), Math.min(box.bottom, clip.bottom)];
    if (clip !== NOWHERE) this.wire.box(left + dx, top + dy, right - left, bottom - top);
  }

  /**
   * The place of an element that is out of the flow: that of the box which holds it, however far up that is.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Surroundings} around
   * @returns {{place: Place, level: number}} The level is the holder's, or -1 for the window.
   */
  placeOutOfFlow(element, { position }, around) {
    const holder = this.stacking.holderOf(element, position);
    if (around.place?.veiled && !isInTopLayer(element)) return { place: around.place, level: around.level };
    if (!holder && position === "fixed") return { place: { clip: { left: 0, top: 0, right: innerWidth, bottom: innerHeight }, dx: 0, dy: 0 }, level: -1 };
    let held = around;
    while (held.outer && held.element !== holder) held = held.outer;
    return { place: held.place ?? this.page, level: held.level };
  }

  /**
   * Writes an element's id and box, hands down the place of its content, and returns its states.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Appearance} appearance
   * @param {number} state
   * @param {Surroundings} inner
   * @param {Details} details
   * @param {DOMRect | undefined} measured Its box, if that is known already.
   */
  locate(element, tag, style, appearance, state, inner, details, measured) {
    this.wire.add(OP.id, idOf(element));
    const around = inner.outer;
    if (!around?.place) return state;
    this.annotate(element, tag, style, appearance, details);
    const outOfFlow = appearance.position === "fixed" || appearance.position === "absolute";
    const { place, level } = outOfFlow ? this.placeOutOfFlow(element, style, around) : { place: around.place, level: appearance.position === "sticky" ? -1 : Infinity };
    const startsWithText = appearance.display === "inline" && firstChildOf(element) instanceof Text && element instanceof HTMLElement;
    const isPhrase = startsWithText && !isFrame(element) && !REPLACED.has(tag);
    const flows = appearance.display === "contents" || isPhrase;
    let box = flows ? undefined : (measured ?? rectOf(element));
    if (box && box.width * box.height === 0) box = stretchedBox(element) ?? box;
    if (box) this.patcher?.noteBox(box);
    const faded = style.opacity === "0" && Element.prototype.getAnimations.call(element).length === 0 && !this.awaitsScroll(element, style);
    const masked = outOfFlow && isMasked(style);
    const undrawn = appearance.display === "none" || masked || place.clip === NOWHERE;
    const hidden = undrawn || (!!box && isClippedAway(box, appearance, place.clip));
    if (!masked) this.patcher?.noteHolder(level);
    inner.place = undefined;
    const concealed = hidden || faded;
    if (element instanceof HTMLInputElement && (concealed || state & STATE.invisible)) return this.standIn(element, hidden ? undefined : box, place, state);
    // An editor that draws its own text keeps a field, which nobody sees, where its caret is.
    const isFadedSelect = tag === "select" && !hidden;
    if (concealed && !isFadedSelect && !holdsEditorInput(element, tag, appearance)) {
      const veiled = faded || masked || !!place.veiled;
      if (appearance.display === "none" || !this.stacking.leaks(element, veiled)) return state | STATE.unseen;
      inner.place = { ...place, clip: NOWHERE, veiled };
      return state | STATE.invisible;
    }
    if (box) this.addBox(box, place);
    if (box && isSpacer(element, box, style, appearance)) state |= STATE.spacer;
    inner.place = box && appearance.clips ? placeInside(element, box, style, place, details) : place;
    const stack = appearance.position && (appearance.position !== "relative" || style.zIndex !== "auto") ? this.stacking.contextsOf(element) : [];
    if (stack.length > 0) details.stack = stack;
    if (!outOfFlow || !isInTopLayer(element)) return state;
    return state | STATE.popup | (Element.prototype.matches.call(element, ":modal") ? STATE.modal : 0);
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Appearance} appearance
   * @param {Details} details
   */
  annotate(element, tag, style, appearance, details) {
    const [id, name] = [attribute(element, "id"), tag === "a" ? attribute(element, "name") : null];
    if (id || name) details.anchors = [id, name].flatMap((anchor) => anchor || []);
    if (countsCounters) this.counters.count(element, style);
    const marker = appearance.display.endsWith("list-item") ? this.counters.marker(element, style.listStyleType) : "";
    if (marker) details.marker = marker;
    const language = tag === "pre" ? languageOf(element) : "";
    if (language) details.language = language;
    if ((tag === "svg" || tag === "i") && isTick(element)) details.hint = "check";
    if (element instanceof SVGElement) describeShape(element, style, details);
    if (element instanceof HTMLLabelElement && element.control) details.for = idOf(element.control);
    if (element instanceof HTMLTableCellElement && element.colSpan > 1) details.colSpan = element.colSpan;
    if (element instanceof HTMLTableCellElement && element.rowSpan !== 1) details.rowSpan = element.rowSpan || 65534;
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    if (element === this.focused && isField && !isSecret(element)) {
      describeCaret(element, details);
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
    /** @type {DOMRect | undefined} */
    let box;
    if (!blank) {
      this.range.selectNodeContents(node);
      box = this.range.getBoundingClientRect();
      this.patcher?.noteBox(box);
      if (box.width === 0 || liesOutside(box, place.clip)) state |= STATE.unseen;
    }
    const add = (/** @type {string} */ text, more = 0) => {
      this.wire.text(text);
      if (box) this.addBox(box, place);
      if (state | more) this.wire.add(OP.state, state | more);
    };
    const { caret, selected } = this;
    const touched = !!selected?.intersectsNode(node);
    if (caret?.node !== node && !touched) return add(data);
    const from = !touched ? (caret?.offset ?? 0) : selected?.startContainer === node ? selected.startOffset : 0;
    const to = !touched ? from : selected?.endContainer === node ? selected.endOffset : data.length;
    const caretAt = caret?.node === node ? caret.offset : -1;
    add(data.slice(0, from));
    if (caretAt === from) this.addCaret();
    if (to > from) add(data.slice(from, to), STATE.selected);
    if (caretAt === to && to > from) this.addCaret();
    add(data.slice(to));
  }

  addCaret() {
    this.wire.text("");
    this.wire.add(OP.state, STATE.caret | STATE.unlisted);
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
   * Adds the text of a pseudo-element.
   * @param {Element} element
   * @param {"::before" | "::after"} pseudo
   * @param {Place} place
   */
  generate(element, pseudo, place) {
    if (!(element instanceof HTMLElement) || place.clip === NOWHERE || !mayHaveGenerated(element)) return;
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    const isEmpty = content === "none" || content === "normal" || content === '""';
    if (isEmpty || style.display === "none") return;
    if (countsCounters) this.counters.count(element, style);
    const text = this.counters.text(element, content);
    const drawn = text && style.visibility === "visible" && style.opacity !== "0";
    if (drawn && !hidesText(style, text)) {
      const { wire } = this;
      wire.text(text);
      wire.add(OP.state, STATE.generated | STATE.unlisted);
      wire.ops.push(OP.style, wire.style(this.styles.of(style, hasSideGap(style))));
    }
  }
}

/**
 * Whether a pseudo-element shows a picture in place of its text.
 * @param {CSSStyleDeclaration} style
 * @param {string} text
 */
function hidesText(style, text) {
  const size = parseFloat(style.fontSize);
  if (size === 0 || Math.abs(parseFloat(style.textIndent)) >= 100) return true;
  return style.overflow === "hidden" && parseFloat(style.width) < (text.length * size) / 4;
}

/**
 * Whether an element only takes up room, as what indents a reply may.
 * @param {Element} element
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {Appearance} appearance
 */
function isSpacer(element, box, style, { background = 0 }) {
  if (firstChildOf(element) || box.width === 0) return false;
  if (element instanceof HTMLImageElement) return !element.alt && (box.height <= 2 || element.naturalWidth === 1);
  if (!/^(?:div|span|td|i)$/.test(tagOf(element)) || background % 256 > 0 || shadowOf(element)) return false;
  const generates = (/** @type {string} */ pseudo) => getComputedStyle(element, pseudo).content !== "none";
  return style.backgroundImage === "none" && !generates("::before") && !generates("::after");
}

/** Elements whose children are not what is drawn. */
const REPLACED = new Set(["canvas", "video", "audio", "object", "textarea"]);

/**
 * The way in which pages keep a text for screen readers alone.
 * @param {CSSStyleDeclaration} style
 */
function isMasked(style) {
  return /^rect\([01]px, [01]px, [01]px/.test(style.clip) || style.clipPath === "inset(50%)";
}

/**
 * @param {DOMRect} box
 * @param {Appearance} appearance
 * @param {Edges} clip
 */
function isClippedAway(box, appearance, clip) {
  if (appearance.clips && (box.width <= 1 || box.height <= 1)) return true;
  return box.width > 0 && box.height > 0 && liesOutside(box, clip);
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {Appearance} appearance
 */
function holdsEditorInput(element, tag, appearance) {
  if (appearance.display === "none") return false;
  const only = firstChildOf(element);
  const wraps = only instanceof HTMLTextAreaElement && !nextSiblingOf(only) && appearance.position === "relative";
  const floats = appearance.position === "absolute" && (tag === "textarea" || isEditor(element));
  return wraps || floats;
}

/**
 * @param {Element} element
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 * @param {Place} place
 * @param {Details} details
 * @returns {Place}
 */
function placeInside(element, box, style, place, details) {
  let { clip } = place;
  if (!(element instanceof HTMLTextAreaElement) && box.height > 1) {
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
  return { ...place, clip };
}
