// Works out the text that style sheets add: list markers, counters and quotes.

import { parentNodeOf } from "./dom.js";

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
export class Counters {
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
