// Reads a document as an outline or as plain text. The host splices each frame's reading in.

class Reading {
  parts = [""];
  /** @type {{ref: number, depth: number}[]} */
  frames = [];

  /** @param {string} text */
  write(text) {
    this.parts[this.parts.length - 1] += text;
  }

  /**
   * @param {Element} element
   * @param {number} depth
   */
  leaveRoomFor(element, depth) {
    this.frames.push({ ref: refOf(element), depth });
    this.parts.push("");
  }

  result() {
    const { parts, frames } = this;
    return { parts, frames, suspects: closedShadows.suspects.length, title: document.title, url: location.href, ...viewport() };
  }
}

/** @typedef {{interactiveOnly: boolean, maxDepth: number, textRefs: boolean}} OutlineOptions */

/**
 * What an element hands down: `named` says that its text has been given as a name already.
 * @typedef {{depth: number, named: boolean, visible: boolean, pointer: boolean}} Surroundings
 */

class Outline extends Reading {
  focused = focusedElement();
  /** Inline text that has no line yet. */
  run = "";
  /** @type {Element | undefined} */
  runParent;

  /** @param {OutlineOptions} options */
  constructor(options) {
    super();
    this.options = options;
  }

  /**
   * @param {number} depth
   * @param {string} line
   */
  line(depth, line) {
    if (depth < this.options.maxDepth) this.write(" ".repeat(depth) + line + "\n");
  }

  /** @param {number} depth */
  endRun(depth) {
    const text = this.run && squeeze(this.run);
    if (text) this.line(depth, `text ${quote(text)}${this.options.textRefs && this.runParent ? ` [ref_${refOf(this.runParent)}]` : ""}`);
    this.run = "";
    this.runParent = undefined;
  }

  /**
   * @param {Element} element
   * @param {Surroundings} around
   */
  visit(element, around) {
    // Pages hide a file input behind a button of their own, and file_upload needs the input.
    const upload = element instanceof HTMLInputElement && element.type === "file";
    const style = upload ? getComputedStyle(element) : renderedStyle(element);
    if (!style || attribute(element, "aria-hidden") === "true" || attribute(element, "inert") !== null) return;
    suspect(element);
    const inner = { ...around, visible: upload || style.visibility === "visible", pointer: style.cursor === "pointer" };
    const label = element instanceof HTMLLabelElement && !!element.control?.checkVisibility({ visibilityProperty: true });
    const clickable = !label && !around.named && ((inner.pointer && !around.pointer) || attribute(element, "onclick") !== null);
    const role = inner.visible ? (roleOf(element) ?? (clickable ? "generic" : undefined)) : undefined;
    const wanted = role && (INTERACTIVE.has(role) || clickable || role === "iframe" || !(this.options.interactiveOnly || around.named));
    const breaks = wanted || !isInline(style) || tagOf(element) === "br";
    const gap = breaks ? "" : gapBeside(style);
    if (breaks) this.endRun(around.depth);
    this.run += gap;
    inner.named ||= label;
    if (wanted) {
      inner.depth++;
      inner.named = this.describe(element, role, around.depth) || inner.named;
    }
    if (role === "iframe") {
      if (inner.depth < this.options.maxDepth) this.leaveRoomFor(element, inner.depth);
    } else if (element instanceof HTMLSelectElement) {
      if (wanted) this.listOptions(element, inner.depth);
    } else if (inner.depth < this.options.maxDepth && !(element instanceof HTMLTextAreaElement)) {
      this.visitChildren(element, inner);
    }
    if (breaks) this.endRun(inner.depth);
    this.run += gap;
  }

  /**
   * @param {Element} element
   * @param {Surroundings} inner
   */
  visitChildren(element, inner) {
    const wantsText = inner.visible && !inner.named && !this.options.interactiveOnly;
    for (const node of renderedChildren(element)) {
      if (node instanceof Element) {
        this.visit(node, inner);
      } else if (wantsText && node instanceof Text) {
        this.run += node.data;
        if (!this.runParent && node.data.trim()) this.runParent = element;
      }
    }
  }

  /**
   * Writes the element's line, and reports whether that holds all of its text.
   * @param {Element} element
   * @param {string} role
   * @param {number} depth
   */
  describe(element, role, depth) {
    let name = nameOf(element, role);
    let whole = NAMED_BY_CONTENT.has(role) || role === "generic" || isEditor(element);
    const only = firstChildOf(element);
    if (!name && !INTERACTIVE.has(role) && only instanceof Text && !nextSiblingOf(only) && !shadowOf(element) && role !== "iframe") {
      name = squeeze(only.data);
      whole = true;
    }
    const focused = element === this.focused ? " focused" : "";
    this.line(depth, `${role}${name && " " + quote(name, MAX_NAME)} [ref_${refOf(element)}]${stateOf(element, role)}${focused}`);
    return whole && name.length <= MAX_NAME;
  }

  /**
   * @param {HTMLSelectElement} select
   * @param {number} depth
   */
  listOptions(select, depth) {
    for (const option of select.options) {
      const state = `${option.selected ? " (selected)" : ""} value=${quote(option.value)}${isDisabled(option) ? " disabled" : ""}`;
      if (!option.hidden || option.selected) this.line(depth, `option ${quote(squeeze(option.label), MAX_NAME)}${state}`);
    }
  }
}

class PlainText extends Reading {
  /** What goes before the next text: nothing, a space, a tab or line breaks. */
  gap = "";

  /** @param {string} gap */
  separate(gap) {
    const strength = ["", " ", "\t", "\n", "\n\n"];
    if (strength.indexOf(gap) > strength.indexOf(this.gap)) this.gap = gap;
  }

  /**
   * @param {string} text
   * @param {boolean} verbatim
   */
  add(text, verbatim) {
    const core = verbatim ? text : squeeze(text);
    if (!verbatim && /^\s/.test(text)) this.separate(" ");
    if (!core) return;
    this.write(this.gap + core);
    this.gap = !verbatim && /\s$/.test(text) ? " " : "";
  }

  /** @param {Element} element */
  visit(element) {
    const style = renderedStyle(element);
    if (!style || element instanceof HTMLTextAreaElement) return;
    suspect(element);
    const tag = tagOf(element);
    const block = isInline(style) && tag !== "br" && !isFrame(element) ? gapBeside(style) : tag === "p" ? "\n\n" : "\n";
    const gap = style.display === "table-cell" ? "\t" : block;
    const visible = style.visibility === "visible";
    this.separate(gap);
    if (!isFrame(element)) {
      for (const node of renderedChildren(element)) {
        if (node instanceof Element) this.visit(node);
        else if (visible && node instanceof Text) this.add(node.data, style.whiteSpace.startsWith("pre"));
      }
    } else if (visible) {
      this.leaveRoomFor(element, 0);
    }
    this.separate(gap);
  }
}

function viewport() {
  const { width, height, scale } = visualViewport ?? { width: innerWidth, height: innerHeight, scale: 1 };
  return scale === 1 ? { width: innerWidth, height: innerHeight } : { width: Math.round(width), height: Math.round(height) };
}

/**
 * @param {number} ref Where to start, or 0 for the whole document.
 * @param {OutlineOptions} options
 * @param {number} depth
 */
function outline(ref, options, depth) {
  const reading = new Outline(options);
  const root = ref ? elementOf(ref) : (document.body ?? document.documentElement);
  const around = { depth, named: false, visible: true, pointer: false };
  if (root && (ref || isEditor(root))) reading.visit(root, around);
  else if (root) reading.visitChildren(root, around);
  reading.endRun(depth);
  return reading.result();
}

function text() {
  const reading = new PlainText();
  if (document.documentElement) reading.visit(document.documentElement);
  return reading.result();
}

function listFrames() {
  return { url: location.href, name: window.name, frames: queryDeep("iframe, frame").map(refOf) };
}
