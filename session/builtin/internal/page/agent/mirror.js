// Knows what one reader has of the document, and what may have changed since.
//
// Some changes leave no record: a rule with :has or :hover, a style that a script has inserted. So each patch also reads
// again what the reader has on screen, and afterwards the whole document is checked, in slices too short to hold up a key.

import { closedShadows, focusedElement, parentElementOf, parentNodeOf, renderedParent, shadowOf } from "./dom.js";
import { Patcher } from "./patcher.js";
import { search } from "./listeners.js";
import { resetNames } from "./names.js";
import { readTree } from "./reading.js";
import { documentKey } from "./refs.js";
import { watching } from "./watch.js";

/** @import { Point } from "./geometry.js" */
/** @import { TreeOptions } from "./reading.js" */
/** @import { Marks, Slot, Told } from "./records.js" */
/** @import { LayoutWriter } from "./layout.js" */
/** @import { Observer } from "./watch.js" */

/**
 * What a reader asks for.
 * @typedef {object} Following
 * @property {number} reader
 * @property {number} since The version that it has, or 0.
 * @property {number} version That of the answer.
 * @property {string} known The key of the document that it has all of, which a first look must not replace.
 * @property {number} secrets How many the host knows. One that is new may stand in what the reader has.
 * @property {number[]} shown The ids of the elements on its screen, and of all around them.
 * @property {boolean} thorough It has acted on the page, and would rather wait a moment than miss a result.
 */

/** A long page comes in parts, between which it can take a key: first so many elements, and then so many more each time. */
const FIRST_LOOK = 2000;
const FURTHER_LOOK = 6000;

/** The most elements that are read again at once because an attribute of the one around them has changed. */
const CHANGED_SIZE = 3000;
/** The same for a neighbour of what has changed, and for what is on screen. */
const NEARBY_SIZE = 100;
/** How many of the hidden children of a box on screen are checked, since a menu may show at any time. */
const HIDDEN_CHILDREN = 20;
/** A reader that lets this many changes gather gets the whole document. */
const MAX_MARKS = 50_000;
/** Past this many added elements, searching the whole document for listeners is quicker. */
const MAX_ADDED = 30;
const ADDED_SEARCH_MS = 500;
const MAX_MIRRORS = 3;

/** The check reads this many elements at a time, and then rests for so many times as long. */
const SLICE_SIZE = 200;
const REST_SHARE = 6;
const LEAST_REST_MS = 15;
/** It waits until no key has come for this long. */
const TYPING_MS = 300;

/**
 * Marks an element, and those around it.
 * @param {Marks} marks
 * @param {Element} element
 * @param {number} size
 */
function mark(marks, element, size) {
  marks.set(element, Math.max(size, marks.get(element) ?? 0));
  for (let parent; (parent = renderedParent(element)); element = parent) {
    // Nothing says which slot of a closed root a child is in.
    for (const slot of closedShadows.roots.get(parent)?.querySelectorAll("slot") ?? []) {
      if (parentNodeOf(element) === parent && !marks.has(slot)) mark(marks, slot, 0);
    }
    if (marks.has(parent)) break;
    marks.set(parent, 0);
  }
}

/**
 * Marks what is on a reader's screen.
 * @param {Marks} marks
 * @param {Told} told
 * @param {Set<number>} shown
 */
function markShown(marks, told, shown) {
  mark(marks, told.element, NEARBY_SIZE);
  let hidden = 0;
  for (const { told: child } of told.size > NEARBY_SIZE ? told.slots : []) {
    if (shown.has(child.id)) markShown(marks, child, shown);
    else if (child.hidden && hidden++ < HIDDEN_CHILDREN) mark(marks, child.element, 0);
  }
}

/**
 * Marks a stretch of a record's elements, counted in the document's order, and returns where that ends.
 * @param {Marks} marks
 * @param {Told} told
 * @param {number} start The number of its first element.
 * @param {number} from
 * @returns {number}
 */
function markSlice(marks, told, start, from) {
  const whole = told.size <= SLICE_SIZE;
  mark(marks, told.element, whole ? Infinity : 0);
  if (whole) return start + told.size;
  // Its own text is read with each slice of it.
  let at = start + told.size - told.slots.reduce((sum, slot) => sum + slot.told.size, 0);
  let end = at;
  for (const { told: child } of told.slots) {
    if (end >= from + SLICE_SIZE) break;
    if (at + child.size > from) end = markSlice(marks, child, at, from);
    at += child.size;
  }
  return end;
}

/** What has happened since one version. */
class Changes {
  /** @type {Marks} Here those around a marked element are not marked, since it may yet move. */
  marks = new Map();
  scrolled = false;

  /**
   * @param {Element} element
   * @param {number} size
   */
  note(element, size) {
    if (this.marks.size < MAX_MARKS) this.marks.set(element, Math.max(size, this.marks.get(element) ?? 0));
  }
}

/**
 * One version of the document.
 * @typedef {object} Version
 * @property {number} number
 * @property {Slot | undefined} root
 * @property {number} secrets
 * @property {boolean} cut
 * @property {boolean} counts Whether counters were counted.
 * @property {Point} scroll
 * @property {Node[]} focus Where the focus and the caret were.
 * @property {Element | undefined} editor The one that had a selection.
 */

/** @implements {Observer} */
class Mirror {
  /** @type {Version | undefined} */
  latest;
  changes = new Changes();
  /** @type {{version: Version | undefined, changes: Changes} | undefined} For a reader who has missed the last answer. */
  previous;
  /** @type {Element[] | undefined} What has yet to be searched for listeners, or nothing for the whole document. */
  unsearched;
  searchDue = false;
  /** One timer is for a search of the whole document, and one for what has been added. */
  searchTimer = 0;
  addedTimer = 0;
  readyState = document.readyState;
  /** @type {TreeOptions | undefined} */
  options;

  /** The check: its timer, its next element, whether another must follow, and whether the reader has yet to fetch a find. */
  timer = 0;
  checkFrom = 0;
  checkAgain = false;
  found = false;

  /** @param {Node | null} node */
  edited(node) {
    const element = node instanceof ShadowRoot ? node.host : node;
    if (element instanceof Element) this.note(element, 0);
    // The text of a host is drawn in its slot.
    const slots = node instanceof Element ? shadowOf(node)?.querySelectorAll("slot") : undefined;
    for (const slot of slots ?? []) this.note(slot, 0);
  }

  /** @param {Element} element */
  changed(element) {
    this.note(element === document.documentElement ? (document.body ?? element) : element, CHANGED_SIZE);
    // What is no longer drawn in a slot leads there no more.
    if (element.hasAttribute("slot")) this.edited(parentNodeOf(element));
  }

  /** @param {Element} element */
  added(element) {
    this.note(element, CHANGED_SIZE);
    if (this.unsearched && this.unsearched.push(element) > MAX_ADDED) this.unsearched = undefined;
  }

  /** @param {Element} host */
  revealed(host) {
    this.added(host);
    this.searchDue = true;
  }

  /** @param {Element | null} element */
  neighboured(element) {
    if (element) this.note(element, NEARBY_SIZE);
  }

  scrolled() {
    this.changes.scrolled = this.checkAgain = true;
  }

  restyled() {
    this.scrolled();
    this.changed(document.documentElement);
  }

  /**
   * @param {Element} element
   * @param {number} size
   */
  note(element, size) {
    this.changes.note(element, size);
    this.checkAgain = true;
  }

  end() {
    clearTimeout(this.timer);
    clearTimeout(this.searchTimer);
    clearTimeout(this.addedTimer);
    for (const [reader, mirror] of mirrors) if (mirror === this) mirrors.delete(reader);
    watching().observers.delete(this);
  }

  /**
   * Reports whether the debugger has to look for listeners first, and leaves word of where.
   * @param {Following} following
   */
  wantsSearch({ thorough }) {
    watching().catchUp();
    const loaded = this.readyState !== document.readyState;
    const small = (this.latest?.root?.told.size ?? 0) <= CHANGED_SIZE;
    if (loaded || (thorough && small)) this.unsearched = undefined;
    // What comes by itself is shown first, and searched in a patch of its own.
    const isFresh = loaded || !this.latest;
    const urgent = thorough || isFresh || this.searchDue;
    if (!urgent) {
      if (this.unsearched?.length !== 0) this.searchSoon();
      return false;
    }
    this.searchDue = false;
    const scopes = this.unsearched?.filter((element) => element.isConnected);
    [this.readyState, this.unsearched] = [document.readyState, []];
    if (scopes?.length === 0) return false;
    search.scopes = scopes;
    return true;
  }

  /**
   * @param {Following} following
   * @param {TreeOptions} options
   */
  read({ since, version, known, secrets, shown, thorough }, options) {
    watching().catchUp();
    const base = this.rewindTo(since, secrets);
    const { changes } = this;
    /** @type {Marks} */
    const marks = new Map();
    const focus = [focusedElement(), getSelection()?.focusNode].filter((node) => !!node);
    // A selection shows in all the text that it spans.
    const editor = focus[0] instanceof HTMLElement && focus[0].isContentEditable && !getSelection()?.isCollapsed ? focus[0] : undefined;
    if (base?.root) {
      const { told } = base.root;
      for (const [element, size] of changes.marks) mark(marks, element, size);
      for (const node of [...base.focus, ...focus]) {
        const element = node instanceof Element ? node : parentElementOf(node);
        if (element) mark(marks, element, 0);
      }
      for (const selecting of [base.editor, editor]) if (selecting) mark(marks, selecting, CHANGED_SIZE);
      markShown(marks, told, new Set(shown));
      // Without scripts there are no timers, and so no check.
      if (thorough || matchMedia("(scripting: none)").matches) mark(marks, told.element, CHANGED_SIZE);
    }
    const complete = base ? !base.cut : known === documentKey;
    const part = base?.root ? base.root.told.size + FURTHER_LOOK : FIRST_LOOK;
    options = { ...options, maxElements: Math.min(options.maxElements, complete ? Infinity : part) };
    const reader = this.readFrom(base, marks, changes.scrolled, options);
    this.previous = { version: base, changes };
    this.latest = { number: version, secrets, root: reader.patcher?.root, cut: reader.cut, counts: !!reader.layout?.counts, scroll: { x: scrollX, y: scrollY }, focus, editor };
    [this.changes, this.options, this.found] = [new Changes(), options, false];
    // With elements gone, the check would skip as many.
    const shrunk = (base?.root?.told.size ?? 0) - reader.elements;
    if (this.checkFrom > 0 && shrunk > 0) this.checkFrom = Math.max(1, this.checkFrom - shrunk);
    this.checkAgain ||= thorough;
    if (!this.timer && (this.checkAgain || this.checkFrom > 0)) this.checkIn(LEAST_REST_MS);
    if (!base || search.unfinished) this.searchLater();
    return reader;
  }

  /**
   * Returns the version that a reader has, if a patch can be made to it, and makes the changes those since then.
   * @param {number} since
   * @param {number} secrets
   */
  rewindTo(since, secrets) {
    const { previous } = this;
    let base = this.latest;
    if (base?.number !== since && previous) {
      base = previous.version;
      for (const [element, size] of previous.changes.marks) this.changes.note(element, size);
      this.changes.scrolled ||= previous.changes.scrolled;
    }
    return base?.number === since && base.secrets === secrets && this.changes.marks.size < MAX_MARKS ? base : undefined;
  }

  /**
   * @param {Version | undefined} base
   * @param {Marks} marks
   * @param {boolean} scrolled
   * @param {TreeOptions} options
   */
  readFrom(base, marks, scrolled, options) {
    scrolled ||= base?.scroll.x !== scrollX || base.scroll.y !== scrollY;
    return readTree(undefined, options, 0, ({ wire, layout }) => {
      const { counters, counts } = /** @type {LayoutWriter} */ (layout);
      return new Patcher(wire, counters, base?.counts === counts ? base.root : undefined, marks, scrolled);
    });
  }

  /** @param {number} delay */
  checkIn(delay) {
    this.timer = setTimeout(() => {
      this.timer = 0;
      this.checkSlice();
    }, delay);
  }

  /** Reads the next slice as a patch would, and if it differs, leaves it to the patch that it then asks for. */
  checkSlice() {
    const { latest, options } = this;
    if (!latest?.root || !options || this.found) return;
    const started = performance.now();
    if (started - watching().keyAt < TYPING_MS) return this.checkIn(TYPING_MS);
    if (this.checkFrom === 0) this.checkAgain = false;
    /** @type {Marks} */
    const marks = new Map();
    const end = markSlice(marks, latest.root.told, 0, this.checkFrom);
    this.checkFrom = end > this.checkFrom && end < latest.root.told.size ? end : 0;
    resetNames();
    const { patcher } = this.readFrom(latest, marks, false, options);
    if (patcher?.differs || closedShadows.suspects.length > 0) {
      // A find starts no further check, or an endless animation would keep it going.
      for (const [element, size] of marks) this.changes.note(element, size);
      this.found = true;
      watching().announce();
      return;
    }
    const rest = Math.max(LEAST_REST_MS, REST_SHARE * (performance.now() - started));
    if (this.checkFrom > 0) return this.checkIn(rest);
    this.searchLater();
    if (this.checkAgain) this.checkIn(rest);
  }

  /** A script can add a listener with no other change, so each check ends with a search. */
  searchLater() {
    this.searchTimer ||= setTimeout(() => {
      [this.searchTimer, this.unsearched, this.searchDue] = [0, undefined, true];
      watching().announce();
    }, search.restLeft());
  }

  searchSoon() {
    if (!this.unsearched) return this.searchLater();
    this.addedTimer ||= setTimeout(() => {
      [this.addedTimer, this.searchDue] = [0, true];
      watching().announce();
    }, ADDED_SEARCH_MS);
  }
}

/** @type {Map<number, Mirror>} By reader, the one that asked last at the end. */
const mirrors = new Map();

/** @param {number} reader */
export function mirrorOf(reader) {
  const mirror = mirrors.get(reader) ?? new Mirror();
  mirrors.delete(reader);
  mirrors.set(reader, mirror);
  watching().observers.add(mirror);
  if (mirrors.size > MAX_MIRRORS) mirrors.values().next().value?.end();
  return mirror;
}
