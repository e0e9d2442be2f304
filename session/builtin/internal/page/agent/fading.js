// Tells what only waits for the reader to scroll to it from what is truly hidden.

import { attribute, nextElementOf, previousElementOf, squeeze } from "./dom.js";
import { rectOf } from "./geometry.js";

/** Pages let a part come some way into the window before they show it, so this much of the window counts as reached. */
const REACHED = 0.7;

/** A part that fades in comes from nearby. One that is further off, in pixels, has been put away. */
const LONGEST_SLIDE = 300;

/** A message such as "Copied" waits for an action, and has fewer characters than a section. */
const SECTION_LENGTH = 60;

/** The names that libraries for this effect, and pages, give to what waits. */
const WAITING_CLASS = /(?:^|[\s_-])(?:wow|aos|reveal|fade-?(?:in|up)\w*|animated?|in-?view|scroll-?(?:reveal|trigger|anim\w*))(?:$|[\s_-])/i;
const WAITING_ATTRIBUTES = "[data-aos], [data-sal], [data-scroll], [data-animate], [data-animation], [data-reveal], [data-settings*=animation]";

const SHOWN_ON_DEMAND = "[aria-hidden=true], [inert], [aria-live], [role=tooltip], [role=menu], [role=dialog], [role=alert], [role=status], [role=tabpanel]";
const POINTER_STATES = /:(?:hover|focus-within|focus-visible|focus|checked|target)\b/g;

/**
 * The selectors of what the pointer or the focus makes opaque, as they read without that condition.
 * @param {CSSRuleList} rules
 * @returns {string[]}
 */
function pointerSelectors(rules) {
  return [...rules].flatMap((rule) => {
    const reveals = rule instanceof CSSStyleRule && Number(rule.style.opacity) > 0 && rule.selectorText.search(POINTER_STATES) >= 0;
    const own = reveals ? [rule.selectorText.replace(POINTER_STATES, ":is(*)")] : [];
    return rule instanceof CSSGroupingRule ? [...own, ...pointerSelectors(rule.cssRules)] : own;
  });
}

/** @param {CSSStyleSheet} sheet */
function pointerSelectorsOf(sheet) {
  try {
    return pointerSelectors(sheet.cssRules);
  } catch {
    return []; // it is from another origin
  }
}

/** @param {CSSStyleDeclaration} style */
function isAboutToSlide({ transform, translate }) {
  if (transform === "none") return translate !== "none";
  const { e, f, isIdentity, a, d } = new DOMMatrix(transform);
  return !isIdentity && a * d !== 0 && Math.abs(e) + Math.abs(f) <= LONGEST_SLIDE;
}

/**
 * Whether a sibling has the same place, as the slides of a carousel do.
 * @param {Element} element
 * @param {DOMRect} box
 */
function sharesPlace(element, box) {
  return [previousElementOf(element), nextElementOf(element)].some((sibling) => {
    const other = sibling && rectOf(sibling);
    if (!other) return false;
    const [across, down] = [Math.min(box.right, other.right) - Math.max(box.left, other.left), Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top)];
    return across > 0.9 * box.width && down > 0.9 * box.height && Math.abs(box.top - other.top) < box.height / 2;
  });
}

/** Answers for one reading. */
export class Fading {
  /** @type {string[] | undefined} */
  selectors;

  /**
   * Whether an element that is transparent or invisible has the looks of one that will fade in.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  mayFadeIn(element, style) {
    const matches = (/** @type {string} */ selector) => Element.prototype.matches.call(element, selector);
    if (style.position === "absolute" || style.position === "fixed" || matches(SHOWN_ON_DEMAND)) return false;
    if (document.scripts.length === 0) return false; // nothing would ever show it
    const declared = WAITING_CLASS.test(attribute(element, "class") ?? "") || matches(WAITING_ATTRIBUTES);
    const scripted = /opacity/.test(attribute(element, "style") ?? "");
    const eases = /all|opacity/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration);
    const box = rectOf(element);
    const isSection = matches("h1, h2, h3, h4, li, section, article, :has(h1, h2, h3, h4, p + p)") || squeeze(element.textContent).length >= SECTION_LENGTH;
    const slides = isAboutToSlide(style);
    const slidesIn = (eases || scripted) && slides;
    const fadesIn = eases && isSection && style.pointerEvents !== "none";
    const hinted = style.visibility === "visible" ? slidesIn || fadesIn : scripted && slides;
    const expected = declared || hinted;
    if (!expected || box.width * box.height === 0 || sharesPlace(element, box)) return false;
    this.selectors ??= [...document.styleSheets].flatMap(pointerSelectorsOf);
    return !this.selectors.some((selector) => !selector.includes("&") && matches(selector));
  }
}

/**
 * Whether the reader has yet to scroll to an element, or has passed it. What stays hidden in sight waits for something else.
 * @param {Element} element
 */
export function isOutOfReach(element) {
  const { top, bottom } = rectOf(element);
  const { scrollHeight } = document.documentElement;
  const canScrollOn = scrollY + innerHeight < scrollHeight - 1 || top >= innerHeight;
  return bottom <= 0 || (top > REACHED * innerHeight && canScrollOn);
}
