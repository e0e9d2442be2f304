// Works out the text that style sheets add: list markers, counters and quotes.

import { parentNodeOf } from "./dom.js";

/**
 * @param {number} n
 * @param {string} type A list-style-type.
 */
export function numeral(n, type) {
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

/** @typedef {{scope: Node | null, value: number}} Count */

/**
 * The named counters at one point of a page. Nothing changes it once it is made.
 * @typedef {Map<string, Count[]>} Counts
 */

/**
 * @param {Counts} a
 * @param {Counts} b
 */
export function sameCounts(a, b) {
  const sameStack = (/** @type {Count[]} */ one, /** @type {Count[]} */ other = []) =>
    one.length === other.length && one.every(({ scope, value }, i) => scope === other[i].scope && value === other[i].value);
  return a === b || (a.size === b.size && [...a].every(([name, stack]) => sameStack(stack, b.get(name))));
}

/** Counts as CSS does, since no script can ask what a list's marker or a counter() came to. */
export class Counters {
  /** @type {Map<Node | null, number>} The next number of each list. */
  lists = new Map();
  /** The number of the last item of any list. */
  item = 0;
  /** @type {Counts} */
  named = new Map();
  /** Set once generated text has shown a named counter. */
  used = false;
  /** How often a named counter has been changed or shown, and how often an item's number has been shown. */
  namedUses = 0;
  numberUses = 0;

  /**
   * Passes an item of a list, and returns its number.
   * @param {Element} item
   */
  pass(item) {
    const list = parentNodeOf(item);
    this.item = this.numberOf(item);
    this.lists.set(list, this.item + (list instanceof HTMLOListElement && list.reversed ? -1 : 1));
    return this.item;
  }

  /** @param {Element} item The next to be passed. */
  numberOf(item) {
    if (item instanceof HTMLLIElement && item.hasAttribute("value")) return item.value;
    const list = parentNodeOf(item);
    const next = this.lists.get(list);
    if (next !== undefined || !(list instanceof HTMLOListElement)) return next ?? 1;
    return list.reversed && !list.hasAttribute("start") ? list.childElementCount : list.start;
  }

  /**
   * @param {Element} item
   * @param {string} type
   */
  marker(item, type) {
    const n = this.pass(item);
    if (type === "none" || type.startsWith("disclosure")) return "";
    if (type.startsWith('"')) return cssString(type).trim();
    const bullet = { disc: "•", circle: "◦", square: "▪" }[type];
    if (!bullet) this.numberUses++;
    return bullet ?? numeral(n, type) + ".";
  }

  /**
   * @param {string} name
   * @param {Element} element
   */
  inScope(name, element) {
    this.namedUses++;
    return (this.named.get(name) ?? []).filter(({ scope }) => !scope || Node.prototype.contains.call(scope, element));
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style The element's, or that of its ::before or ::after.
   */
  count(element, style) {
    const scope = parentNodeOf(element);
    for (const property of /** @type {const} */ (["counterReset", "counterIncrement", "counterSet"])) {
      const list = style[property];
      for (const [, name, n] of list === "none" ? [] : list.matchAll(/(\S+) (-?\d+)/g)) {
        const stack = this.inScope(name, element);
        const starts = property === "counterReset" && stack.at(-1)?.scope !== scope;
        const last = (starts ? undefined : stack.pop()) ?? { scope, value: 0 };
        stack.push({ scope: last.scope, value: Number(n) + (property === "counterIncrement" ? last.value : 0) });
        this.named = new Map(this.named).set(name, stack);
      }
    }
  }

  /**
   * @param {string} name
   * @param {Element} element
   */
  valuesOf(name, element) {
    if (name === "list-item") {
      this.numberUses++;
      return [this.item];
    }
    this.used = true;
    return this.inScope(name, element).map(({ value }) => value);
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
        const values = this.valuesOf(name, element).map((value) => numeral(value, type ?? "decimal"));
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
