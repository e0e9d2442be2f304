// Reads a document as a tree. The host puts each frame's tree in its place, and writes outlines and text from it.

import { INTERACTIVE, NAMED_BY_CONTENT } from "./aria.js";
import { hasHandler, hasListedField, hasStandIn, isRowIcon, isWordedControl, listens, pictureOf, takesInput } from "./clickable.js";
import { Counters } from "./counters.js";
import { attribute, firstChildOf, focusedElement, hasSideGap, isFrame, isInline, keepsSpaces, nextSiblingOf, renderedChildren, shadowOf, squeeze, standsApart, suspect, tagOf, UNRENDERED } from "./dom.js";
import { Fading, isOutOfReach } from "./fading.js";
import { formulaOf, isDisplayed } from "./formulas.js";
import { rectOf } from "./geometry.js";
import { iconHint } from "./icons.js";
import { isLargePicture, pictureVersion } from "./images.js";
import { MAX_CUSTOM, mayHaveInternals } from "./internals.js";
import { isLineNumber } from "./listings.js";
import { plainAppearance } from "./styles.js";
import { givenName, hidesWords, isBranch, ownName } from "./names.js";
import { notationOf } from "./notation.js";
import { refOf } from "./refs.js";
import { roleOf } from "./roles.js";
import { LayoutWriter } from "./layout.js";
import { Region } from "./region.js";
import { clipped, drawnStateOf, isIcon, levelOf, MAX_NAME, PLAIN_PATH, plainBase, stateOf, targetOf } from "./states.js";
import { Threads } from "./threads.js";
import { isEditor } from "./values.js";
import { observeRoot } from "./watch.js";
import { OP, STATE, Wire } from "./wire.js";

/** @import { Patcher } from "./patcher.js" */
/** @import { Place } from "./layout.js" */
/** @import { RegionOptions } from "./region.js" */
/** @import { Details } from "./wire.js" */

/**
 * What to read. Each part costs time, so a caller asks only for what it needs.
 * @typedef {object} TreeOptions
 * @property {boolean} roles Roles, names, refs and states. Without geometry, what an outline leaves out is left out.
 * @property {boolean} geometry Boxes, colours, generated text, and all else that it takes to lay the page out.
 * @property {boolean} interactiveOnly
 * @property {boolean} textRefs
 * @property {number} maxDepth In levels of the outline.
 * @property {number} maxElements
 * @property {RegionOptions | null} region Read only what lies there.
 */

/**
 * What an element hands down.
 * @typedef {object} Surroundings
 * @property {number} depth
 * @property {boolean} named Its text has been given as a name already.
 * @property {boolean} unlisted It is hidden from screen readers.
 * @property {boolean} visible
 * @property {boolean} pointer
 * @property {boolean} verbatim White space counts.
 * @property {boolean} inControl
 * @property {boolean} inLabel
 * @property {boolean} inRow Inside something that takes clicks, though its role does not say so.
 * @property {boolean} awaited Inside something that is invisible only until the reader scrolls to it.
 * @property {Element} block The nearest element that is not inline.
 * @property {Element} element
 * @property {Surroundings | undefined} outer What the element was handed itself.
 * @property {number} level How many elements lie around it.
 * @property {boolean} suspect All that is in it may have changed.
 * @property {Place | undefined} place Set for as long as geometry is wanted and there is something to see.
 */

/**
 * An element whose children are being read.
 * @typedef {object} Visit
 * @property {Element} element
 * @property {Surroundings} inner
 * @property {Node[]} children
 * @property {number} next
 * @property {boolean} written Whether it has a node in the tree.
 * @property {boolean} inline
 * @property {boolean} listed
 * @property {boolean} descends
 * @property {boolean} recorded Whether the patcher makes a record of it.
 */

export class TreeReader {
  wire = new Wire();
  focused = focusedElement();
  /** @type {{ref: number, depth: number, region?: RegionOptions}[]} */
  frames = [];
  /** @type {number[]} The refs of custom elements that may state a role of their own. */
  custom = [];
  elements = 0;
  cut = false;
  /** Whether it has met a shadow root. */
  shadows = false;
  /** Whether the outline's current run of text has a ref yet. */
  runHasRef = false;
  /** The depth in its thread of the paragraph that is being read, or -1 before its first word. */
  indent = -1;
  fading = new Fading();
  /** These serve a reading without a layout. */
  threads = new Threads();
  counters = new Counters();

  /** @type {Patcher | undefined} Set for a patch. */
  patcher;

  /** @param {TreeOptions} options */
  constructor(options) {
    this.options = options;
    this.layout = options.geometry ? new LayoutWriter(this.wire, this.focused, (element, style) => this.awaitsScroll(element, style)) : undefined;
    this.region = options.region ? new Region(options.region) : undefined;
    this.base = options.geometry ? plainBase() : "";
  }

  /**
   * @param {Element} root
   * @param {boolean} whole Whether the root is part of the reading, or only what is in it.
   * @param {number} depth
   */
  read(root, whole, depth) {
    this.patcher?.openRoot(root);
    const place = this.layout?.openRoot(root);
    if (!place) this.wire.open("body", plainAppearance("block", false, false));
    /** @type {Surroundings} */
    const around = {
      ...{ depth, named: false, unlisted: false, visible: true, pointer: false, verbatim: false, inControl: false, inLabel: false, inRow: false, awaited: false },
      ...{ block: root, element: root, outer: undefined, level: 0, suspect: !!this.patcher?.suspects(root), place },
    };
    const first = whole ? this.enter(root, around) : this.begin(root, around, true);
    if (first) this.walk(first);
    this.wire.close();
    this.patcher?.close(this.elements, this.cut);
  }

  /**
   * Keeps a stack of its own, since a page can nest deeper than calls can.
   * @param {Visit} first
   */
  walk(first) {
    const { layout, options } = this;
    for (const open = [first]; open.length > 0; ) {
      const visit = open[open.length - 1];
      const { element, inner } = visit;
      const node = this.cut ? undefined : visit.children[visit.next++];
      if (!node) {
        this.leave(visit);
        open.pop();
        continue;
      }
      const shown = inner.visible && !!inner.place;
      const listed = inner.visible && !inner.named && !options.interactiveOnly;
      if (shown) layout?.markCaret(node);
      if (node instanceof Element) {
        this.cut = this.elements >= options.maxElements;
        const kept = this.cut ? 0 : (this.patcher?.keepFrom(visit) ?? 0);
        this.elements += kept;
        const child = this.cut || kept ? undefined : this.enter(node, inner);
        if (child) open.push(child);
      } else if (node instanceof Text && (listed || shown)) {
        this.addText(node, element, inner, listed);
      } else if (node instanceof Text && inner.visible && !options.interactiveOnly) {
        this.noteIndent(node, inner);
      }
    }
  }

  /**
   * Writes an element, unless it is left out.
   * @param {Element} element
   * @param {Surroundings} around
   * @returns {Visit | undefined}
   */
  enter(element, around) {
    const { wire, options, layout, patcher } = this;
    const tag = tagOf(element);
    const type = tag === "input" && options.roles && element instanceof HTMLInputElement ? element.type : "";
    // Pages hide these inputs behind a button or a label of their own, and actions need the input.
    const upload = type === "file";
    if (UNRENDERED.has(tag) || (tag === "textarea" && !options.roles)) return;
    const style = getComputedStyle(element);
    let { display } = style;
    const drawn = display !== "none" && attribute(element, "hidden") !== "until-found";
    const toggles = type === "checkbox" || type === "radio";
    // These have no box, or one that is hidden, and are clicked on a label or a picture.
    const indirect = toggles ? hasStandIn(element) : tag === "area" && options.roles && !!pictureOf(element);
    const usable = drawn || upload || indirect;
    if (!usable && !(layout && toggles)) return;
    if (tag === "area" && !indirect) return;
    const formula = formulaOf(element, tag);
    if (formula?.text === "") return;
    const notation = formula ? undefined : notationOf(element, tag, style, display, around.verbatim);
    if (formula) display = isDisplayed(element, display) ? "block" : "inline";
    else if (notation) display = "inline";
    const hiddenFromReaders = options.roles && !formula && attribute(element, "aria-hidden") === "true";
    const silenced = hiddenFromReaders && !indirect && !isWordedControl(element);
    const muted = silenced || (options.roles && attribute(element, "inert") !== null);
    if (muted && !layout) return;
    this.elements++;
    suspect(element);
    const shadow = shadowOf(element);
    if (shadow && patcher) observeRoot(shadow);
    this.shadows ||= !!shadow;
    const isCustom = options.roles && tag.includes("-");
    if (isCustom && this.custom.length < MAX_CUSTOM && mayHaveInternals(element)) this.custom.push(refOf(element));

    const shown = upload || style.visibility === "visible";
    const vanishesHere = !shown && around.visible;
    const awaited = around.awaited || (vanishesHere && this.awaitsScroll(element, style));
    const visible = shown || awaited;
    const appearance = layout && around.place ? layout.appearanceOf(element, tag, style, display) : this.plainAppearanceOf(style, display);
    const { depth, named, pointer, inControl, inLabel, inRow, place } = around;
    const unlisted = around.unlisted || muted || !usable;
    const verbatim = keepsSpaces(appearance);
    const inline = tag !== "br" && isInline(appearance);
    const block = inline ? around.block : element;
    /** @type {Surroundings} */
    const inner = { depth, named, unlisted, visible: visible || indirect, pointer, verbatim, inControl, inLabel, inRow, awaited, block, element, outer: around, level: around.level + 1, suspect: around.suspect, place };
    const frame = tag.endsWith("frame") && isFrame(element);
    if (!inline) this.endLine();
    else if (!options.roles && standsApart(element, tag, style)) wire.moreText(" ");
    const start = wire.ops.length;
    const recorded = patcher?.open(element, tag, inline, inner, this.elements - 1);
    wire.open(formula ? "math" : tag, appearance);

    /** @type {Details} */
    const details = formula ? { notation: "formula", tex: formula.tex } : { ...notation };
    if (!layout && display === "list-item") this.number(element, style, details);
    let state = (visible ? 0 : STATE.invisible) | (inner.unlisted ? STATE.unlisted : 0);
    if (layout) state = layout.locate(element, tag, style, appearance, state, inner, details, recorded?.box);
    if (options.roles && !formula) state |= this.describe(element, tag, style, state, around, inner, details);
    if (state) wire.add(OP.state, state);
    const hasDetails = state || notation || details.marker;
    if (layout || hasDetails) wire.describe(details);
    if (formula) this.addFormula(element, formula.text, inner);
    // Most inline elements leave no trace in an outline or in plain text.
    const isPlainInline = inline && !appearance.padded && inner.verbatim === around.verbatim;
    const needsBox = layout || frame;
    const saysNothing = !state && !notation && !formula;
    const traceless = !needsBox && isPlainInline && saysNothing;
    if (traceless) wire.ops.length = start;

    const descends = inner.depth < options.maxDepth;
    const wantsFrame = !inner.unlisted || inner.place;
    const showsFrame = descends && visible && wantsFrame;
    if (frame && showsFrame) this.leaveRoomFor(element, inner.depth);
    const isValue = tag === "textarea" || (tag === "select" && options.roles);
    const isLeaf = !!frame || !!formula || isValue;
    const visit = this.begin(element, inner, descends && !isLeaf);
    visit.written = !traceless;
    visit.inline = inline;
    visit.recorded = !!recorded;
    visit.listed = !!(state & STATE.listed);
    return visit;
  }

  /**
   * Whether an element that cannot be seen will be once the reader has scrolled to it.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  awaitsScroll(element, style) {
    if (!this.fading.mayFadeIn(element, style)) return false;
    this.patcher?.noteHolder(-1); // so that it is read again after any scrolling
    return isOutOfReach(element);
  }

  /**
   * Gives an item the number or the letter by which a text may refer to it. A bullet says nothing.
   * @param {Element} item
   * @param {CSSStyleDeclaration} style
   * @param {Details} details
   */
  number(item, style, details) {
    const marker = this.counters.marker(item, style.listStyleType);
    if (marker.endsWith(".")) details.marker = marker;
  }

  /**
   * @param {Element} element
   * @param {string} text
   * @param {Surroundings} inner
   */
  addFormula(element, text, inner) {
    const listed = !inner.named && !this.options.interactiveOnly && this.inRegion(element);
    if (!inner.visible || !(listed || inner.place)) return;
    this.wire.text(text);
    if (inner.place) this.layout?.addBox(rectOf(element), inner.place);
    if (!listed) this.wire.add(OP.state, STATE.unlisted);
  }

  /**
   * @param {Element} element
   * @param {Surroundings} inner
   * @param {boolean} descends
   * @returns {Visit}
   */
  begin(element, inner, descends) {
    if (descends && inner.visible && inner.place) this.layout?.generate(element, "::before", inner.place);
    return { element, inner, children: descends ? renderedChildren(element) : [], next: 0, written: false, inline: true, listed: false, descends, recorded: false };
  }

  /** @param {Visit} visit */
  leave({ element, inner, written, inline, listed, descends, recorded }) {
    if (inner.visible && inner.place) this.layout?.markCaretAtEnd(element);
    if (descends && inner.visible && inner.place) this.layout?.generate(element, "::after", inner.place);
    if (written) this.wire.close();
    if (!inline) this.endLine();
    if (recorded) this.patcher?.close(this.elements, this.cut);
    if (listed) this.runHasRef = false;
  }

  /** @param {Element} element */
  inRegion(element) {
    return !this.region || !!this.region.partShown(element);
  }

  /**
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   */
  plainAppearanceOf(style, display) {
    const verbatim = !this.options.roles && keepsSpaces(style);
    return plainAppearance(display, verbatim, display.startsWith("inline-") && hasSideGap(style));
  }

  endLine() {
    this.wire.endParagraph();
    this.runHasRef = false;
    this.indent = -1;
  }

  /**
   * Finds how deep in a thread a paragraph lies, at its first word. A layout has the boxes that tell.
   * @param {Text} node
   * @param {Surroundings} inner
   */
  noteIndent(node, inner) {
    if (this.indent < 0 && !this.layout && /\S/.test(node.data)) this.indent = inner.verbatim ? 0 : this.threads.depthOf(node, inner.block);
  }

  /**
   * @param {Element} frame
   * @param {number} depth
   */
  leaveRoomFor(frame, depth) {
    const region = this.region?.through(frame);
    if (this.region && !region) return;
    this.frames.push({ ref: refOf(frame), depth, region });
    this.patcher?.noteFrame();
    this.wire.add(OP.ref, refOf(frame));
  }

  /**
   * @param {Text} node
   * @param {Element} parent
   * @param {Surroundings} inner
   * @param {boolean} listed
   */
  addText(node, parent, inner, listed) {
    const { wire } = this;
    const { data } = node;
    const blank = !/\S/.test(data);
    const mayVanish = blank && !inner.verbatim && wire.paragraph < 0;
    if (mayVanish && !(inner.place && /[\u00a0]|^$/.test(data))) return;
    if (this.region && !blank && !this.region.showsText(node, parent)) return;
    const lineNumber = isLineNumber(data, parent);
    if (lineNumber && !inner.place) return;
    this.noteIndent(node, inner);
    const state = (listed && !lineNumber ? 0 : STATE.unlisted) | (lineNumber ? STATE.lineNumber : 0);
    // The spaces that indent a line of code have to be placed, as its words are.
    const indents = inner.verbatim && wire.paragraph < 0 && /^[ \t]+$/.test(data);
    if (this.layout && inner.place) this.layout.addText(node, data, blank && !indents, inner.place, state);
    else wire.moreText(data);
    if (this.indent > 0) wire.add(OP.level, this.indent);
    if (this.options.textRefs && !blank && !this.runHasRef) {
      wire.add(OP.ref, refOf(parent));
      this.runHasRef = true;
    }
  }

  /**
   * Writes the element's role, name and ref, and returns its states.
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {number} state What is known so far.
   * @param {Surroundings} around
   * @param {Surroundings} inner
   * @param {Details} details
   */
  describe(element, tag, style, state, around, inner, details) {
    const { wire, options } = this;
    inner.pointer = style.cursor === "pointer";
    const field = tag === "label" && element instanceof HTMLLabelElement && hasListedField(element) ? element.control : null;
    const label = !!field;
    const startsPointer = inner.pointer && !around.pointer;
    const takesClick = !label && (startsPointer || attribute(element, "onclick") !== null);
    const seen = (!!inner.place || !!(state & STATE.control)) && !(state & STATE.invisible);
    const stated = inner.visible || seen ? roleOf(element) : undefined;
    const interactive = INTERACTIVE.has(stated ?? "");
    const free = !label && !around.inControl && !around.inLabel;
    // An icon with a handler of its own counts inside a control too, as the cross on a tab does.
    const handled = around.inControl ? (attribute(element, "onclick") !== null || listens(element)) && isRowIcon(element) : free && !interactive && takesInput(element, tag, stated);
    const ownClick = takesClick && (free || !around.named);
    const isHandled = ownClick || handled;
    const mayBeRowIcon = free && around.inRow;
    const clickable = isHandled || (mayBeRowIcon && isRowIcon(element));
    inner.inLabel ||= label;
    inner.named ||= label && !((field.ariaLabel || attribute(field, "aria-labelledby")) && hidesWords(givenName(field), element));
    if (stated === "group" || stated === "menu") inner.named &&= !isBranch(element);
    const mayTakeInput = takesClick || clickable;
    if (!stated && !mayTakeInput && !seen) return 0;
    const declaredControl = interactive || (takesClick && !around.named);
    const standsAlone = seen && !around.inControl && !label;
    const reacts = () => takesClick || hasHandler(element, stated);
    const control = declaredControl || (standsAlone && reacts());
    const role = stated ?? ((control || clickable) && inner.visible ? "generic" : undefined);
    const inOutline = !!stated && !options.interactiveOnly;
    const structural = inOutline && (!around.named || "labels" in element);
    const operable = interactive || clickable;
    const wanted = operable || role === "iframe" || structural;
    const exposed = !!role && inner.visible && !inner.unlisted;
    const listed = wanted && exposed && this.inRegion(element);
    if (listed && (interactive || clickable)) this.region?.mark(element);
    const pictured = seen && isLargePicture(element);
    if (pictured) details.picture = pictureVersion(element);
    const pointable = seen && (control || !!details.content);
    const needsRef = listed || pictured || pointable;
    if (needsRef) wire.add(OP.ref, refOf(element));
    if (!role || !(listed || seen)) return 0;

    const given = givenName(element);
    let name = given || ownName(element, role, style);
    const byContent = NAMED_BY_CONTENT.has(role) || role === "generic";
    const namedByContent = byContent && !(given && hidesWords(given, element));
    let whole = namedByContent || isEditor(element);
    const only = firstChildOf(element);
    const mayTakeText = !name && !INTERACTIVE.has(role) && role !== "iframe";
    const holdsOneText = mayTakeText && only instanceof Text && !nextSiblingOf(only);
    if (holdsOneText && !shadowOf(element)) {
      name = squeeze(only.data);
      whole = true;
    }
    wire.ops.push(OP.role, wire.string(role), wire.string(clipped(name, MAX_NAME)));
    if (role === "heading") wire.add(OP.level, levelOf(element));
    if (role === "link") this.addLink(element);
    if (listed) {
      this.runHasRef = false;
      inner.depth++;
      inner.named ||= whole && name.length <= MAX_NAME;
    }
    const holdsOthers = role === "heading" || role === "treeitem";
    inner.inControl ||= control && NAMED_BY_CONTENT.has(role) && !holdsOthers;
    inner.inRow ||= (clickable && inner.pointer) || role === "treeitem";
    const more = this.layout && seen ? drawnStateOf(element, role, control && isIcon(element), details) : 0;
    const unnamedControl = !name && control;
    if (!this.layout && unnamedControl && isIcon(element)) details.hint = clipped(iconHint(element), MAX_NAME);
    const flags = (listed ? STATE.listed : 0) | (control ? STATE.control : 0) | (element === this.focused ? STATE.focused : 0);
    return flags | more | stateOf(element, role, details);
  }

  /** @param {Element} link */
  addLink(link) {
    const { wire } = this;
    const href = attribute(link, "href") ?? attribute(link, "xlink:href") ?? "";
    const resolves = !this.layout || (this.base && PLAIN_PATH.test(href));
    wire.ops.push(OP.link, wire.string(clipped(href, 2000)), wire.string(resolves ? "" : targetOf(link, href)));
  }
}

/**
 * @param {Element | undefined} part What to read, if not the whole document.
 * @param {TreeOptions} options
 * @param {number} depth
 * @param {(reader: TreeReader) => Patcher} [keep]
 * @returns {TreeReader}
 */
export function readTree(part, options, depth, keep) {
  const reader = new TreeReader(options);
  if (reader.layout) reader.patcher = reader.layout.patcher = keep?.(reader);
  const root = part ?? ((options.roles && document.body) || document.documentElement);
  if (root) reader.read(root, !!part || !options.roles || isEditor(root), depth);
  return reader.layout?.mustCount() ? readTree(part, options, depth, keep) : reader;
}
