// Reads the styles that carry meaning, and the text that style sheets add.

/**
 * The fields of dom.Style, and the place of this one in the table that is being written.
 * @typedef {object} Look
 * @property {number} index
 * @property {string} display
 * @property {string} whiteSpace
 * @property {boolean} padded
 * @property {string} [paper] The background as CSS writes it.
 * @property {string} [position]
 * @property {string} [float]
 * @property {number} [color]
 * @property {number} [background]
 * @property {number} [borderColor]
 * @property {number[]} [borders]
 * @property {number} [fontSize]
 * @property {boolean} [bold]
 * @property {boolean} [italic]
 * @property {boolean} [monospace]
 * @property {boolean} [underline]
 * @property {boolean} [strike]
 * @property {boolean} [clips]
 * @property {boolean} [shadow]
 */

/** @type {Map<string, Look[]>} By display. */
const plainLooks = new Map();

/**
 * The little that an outline or plain text needs.
 * @param {string} display
 * @param {boolean} verbatim
 * @param {boolean} padded
 */
function plainLook(display, verbatim, padded) {
  let looks = plainLooks.get(display);
  if (!looks) {
    looks = [0, 1, 2, 3].map((n) => ({ index: 0, display, whiteSpace: n & 1 ? "pre" : "normal", padded: n > 1 }));
    plainLooks.set(display, looks);
  }
  return looks[Number(verbatim) + 2 * Number(padded)];
}

/** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let swatch;

/**
 * Turns any CSS colour into 0xRRGGBBAA.
 * @param {string} color
 */
function rgba(color) {
  const parts = /^rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)$/.exec(color);
  let channels = parts ? [Number(parts[1]), Number(parts[2]), Number(parts[3]), Math.round(255 * Number(parts[4] ?? 1))] : [0, 0, 0, 0];
  // Colours such as oklch() keep their own notation, and only painting one tells what it comes to.
  if (!parts && color) swatch ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!parts && color && swatch) {
    swatch.clearRect(0, 0, 1, 1);
    swatch.fillStyle = color;
    swatch.fillRect(0, 0, 1, 1);
    channels = [...swatch.getImageData(0, 0, 1, 1).data];
  }
  return channels.reduce((sum, channel) => sum * 256 + channel, 0);
}

/** Makes one Look for all the elements that look alike. */
class Looks {
  /** @type {Map<string, Look>} */
  known = new Map();

  /**
   * Reading a property is the main cost of a reading, so an inline element is asked for fewer.
   * @param {CSSStyleDeclaration} style
   * @param {boolean} padded For an inline element, whether it is.
   */
  of(style, padded) {
    const { display, whiteSpace, color, backgroundColor, fontWeight, fontStyle, fontFamily, fontSize, textDecorationLine } = style;
    const boxed = display !== "inline" && display !== "contents";
    const [position, float, overflow, borderWidth] = boxed ? [style.position, style.float, style.overflow, style.borderWidth] : ["static", "none", "visible", "0px"];
    const borderColor = borderWidth === "0px" ? "" : style.borderColor;
    const shadow = (position === "absolute" || position === "fixed" || (boxed && backgroundColor !== "rgba(0, 0, 0, 0)")) && style.boxShadow !== "none";
    if (display.startsWith("inline-")) padded = hasSideGap(style);
    const key = `${display}${whiteSpace}${color}${backgroundColor}${fontWeight}${fontStyle}${fontSize}${textDecorationLine}${position}${float}${overflow}${borderWidth}${borderColor}${shadow}${padded}${fontFamily}`;
    let look = this.known.get(key);
    if (look) return look;
    const sides = ["top", "right", "bottom", "left"];
    const colors = sides.map((side) => (borderColor ? rgba(style.getPropertyValue(`border-${side}-color`)) : 0));
    const borders = sides.map((side, i) => (colors[i] % 256 ? Math.ceil(parseFloat(style.getPropertyValue(`border-${side}-width`))) : 0));
    look = {
      ...{ index: 0, display, whiteSpace, padded, shadow, borders, paper: backgroundColor },
      position: position === "static" ? "" : position,
      float: float === "none" ? "" : float,
      color: rgba(color),
      background: rgba(backgroundColor),
      borderColor: colors[borders.lastIndexOf(Math.max(...borders))],
      fontSize: pixels(parseFloat(fontSize)),
      bold: Number(fontWeight) >= 600,
      italic: fontStyle !== "normal",
      monospace: /mono|courier|consolas/i.test(fontFamily),
      underline: textDecorationLine.includes("underline"),
      strike: textDecorationLine.includes("line-through"),
      clips: overflow !== "visible",
    };
    this.known.set(key, look);
    return look;
  }
}

/**
 * @param {number} n
 * @param {string} type A list-style-type.
 */
function numeral(n, type) {
  let text = "";
  if (n > 0 && /-(alpha|latin)$/.test(type)) {
    for (; n > 0; n = Math.floor((n - 1) / 26)) text = String.fromCharCode(97 + ((n - 1) % 26)) + text;
  } else if (n > 0 && n < 4000 && type.endsWith("-roman")) {
    const values = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
    for (const [letters, value] of Object.entries(values)) {
      text += letters.repeat(Math.floor(n / value));
      n %= value;
    }
  } else {
    text = String(n).padStart(type === "decimal-leading-zero" ? 2 : 1, "0");
  }
  return type.startsWith("upper-") ? text.toUpperCase() : text;
}

/** @param {string} literal A CSS string, with its quotes. */
function cssString(literal) {
  const character = (/** @type {string} */ _, /** @type {string} */ hex, /** @type {string} */ plain) => plain ?? String.fromCodePoint(parseInt(hex, 16));
  return literal.slice(1, -1).replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, character);
}

/** Counts as CSS does, since no script can ask what a list's marker or a counter() came to. */
class Counters {
  /** @type {Map<Node | null, number>} The next number of each list. */
  lists = new Map();
  /** @type {Map<string, {scope: Node | null, value: number}[]>} */
  named = new Map();
  /** Set once generated text has shown a counter. */
  used = false;

  /**
   * @param {Element} item
   * @param {string} type
   */
  marker(item, type) {
    const list = parentNodeOf(item);
    const ordered = list instanceof HTMLOListElement;
    const step = ordered && list.reversed ? -1 : 1;
    let n = this.lists.get(list) ?? (!ordered ? 1 : step < 0 && !list.hasAttribute("start") ? list.childElementCount : list.start);
    if (item instanceof HTMLLIElement && item.hasAttribute("value")) n = item.value;
    this.lists.set(list, n + step);
    this.named.set("list-item", [{ scope: list, value: n }]);
    if (type === "none" || type.startsWith("disclosure")) return "";
    if (type.startsWith('"')) return cssString(type).trim();
    return { disc: "•", circle: "◦", square: "▪" }[type] ?? numeral(n, type) + ".";
  }

  /**
   * @param {string} name
   * @param {Element} element
   */
  inScope(name, element) {
    const stack = (this.named.get(name) ?? []).filter(({ scope }) => !scope || Node.prototype.contains.call(scope, element));
    this.named.set(name, stack);
    return stack;
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style The element's, or that of its ::before or ::after.
   */
  count(element, style) {
    const scope = parentNodeOf(element);
    const pairs = (/** @type {string} */ list) => [...list.matchAll(/(\S+) (-?\d+)/g)].map(([, name, n]) => ({ stack: this.inScope(name, element), n: Number(n) }));
    for (const { stack, n } of pairs(style.counterReset)) {
      if (stack.at(-1)?.scope === scope) stack.pop();
      stack.push({ scope, value: n });
    }
    for (const { stack, n } of pairs(style.counterIncrement)) {
      if (stack.length === 0) stack.push({ scope, value: 0 });
      stack[stack.length - 1].value += n;
    }
    for (const { stack, n } of pairs(style.counterSet)) {
      if (stack.length === 0) stack.push({ scope, value: 0 });
      stack[stack.length - 1].value = n;
    }
  }

  /**
   * The text of a computed `content`.
   * @param {Element} element
   * @param {string} content
   */
  text(element, content) {
    const tokens = /url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|counters?\(([^,)]+)(?:, ("(?:[^"\\]|\\.)*"))?(?:, ([\w-]+))?\)|(?<![\w-])(?:open|close)-quote|\//g;
    let text = "";
    for (const [token, name, separator, type] of content.matchAll(tokens)) {
      if (token === "/") break; // what follows is for screen readers
      if (name) {
        this.used = true;
        const values = this.inScope(name, element).map(({ value }) => numeral(value, type ?? "decimal"));
        text += separator ? values.join(cssString(separator)) : (values.at(-1) ?? "0");
      } else if (token.startsWith('"')) {
        text += cssString(token);
      } else {
        text += { "open-quote": "“", "close-quote": "”" }[token] ?? "";
      }
    }
    return text;
  }
}
