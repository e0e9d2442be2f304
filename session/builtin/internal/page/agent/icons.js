// Guesses what an icon shows, from whatever the page offers: its tip, its symbol or its file.

import { attribute, attributeNamesOf, squeeze, tagOf } from "./dom.js";

/** So many elements in a control are looked at. */
const MOST_PARTS = 8;

const TIP_ATTRIBUTE = /^data-(?:.*-)?(?:tooltip|tooltip-content|tippy-content|tip|title|icon)$/;

/** Icon sets name their pictures in classes such as "icon-trash" and "TrashIcon". */
const ICON_CLASS = /(?:icons?|\bfa|\bbi|\bmdi|\bri|\bpi|\bti|\bph|\bbx|lucide|feather)-([a-z][a-z-]*)|\b([A-Z][A-Za-z]+)Icon\b/g;

/** Words that tell an icon's set, size or weight, and not what it shows. */
const NO_PICTURE = /^(?:ic|icons?|img|btn|button|sprite|symbol|svg|solid|regular|brands|outlined?|line|fill(?:ed)?|rounded|fw|lg|sm|only|wrapper|black|white|min|o|alt|thin|.*\d.*)$/;

/** @param {string} name As a file, a class or an id would have it. */
function wordsOf(name) {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^\p{L}\p{N}]+/u);
  return words.filter((word) => word && !NO_PICTURE.test(word)).join(" ");
}

/**
 * @param {Element} part
 * @param {Element} control
 */
function tipOf(part, control) {
  const holder = attributeNamesOf(part).find((name) => TIP_ATTRIBUTE.test(name) || (name === "title" && part !== control));
  const described = attribute(part, "aria-describedby") ? part.ariaDescribedByElements?.[0]?.textContent : "";
  const stated = holder && attribute(part, holder);
  return squeeze(stated || described || "").replace(/^[\w-]+:(?=\w)/, "");
}

/** @param {Element} part */
function symbolOf(part) {
  const used = tagOf(part) === "use" ? (attribute(part, "href") ?? attribute(part, "xlink:href"))?.split("#")[1] : "";
  const names = `${attribute(part, "class") ?? ""} ${attribute(part, "data-testid") ?? ""} ${used}`;
  const classed = [...names.matchAll(ICON_CLASS)].map(([, dashed, joined]) => wordsOf(dashed ?? joined));
  return classed.find(Boolean) ?? wordsOf(used ?? "");
}

/** @param {Element} part */
function fileOf(part) {
  const { backgroundImage, maskImage } = getComputedStyle(part);
  const url = part instanceof HTMLImageElement ? part.src : (/url\("([^"]*)"\)/.exec(backgroundImage + maskImage)?.[1] ?? "");
  const name = /^(?:https?|file):[^?#]*\/([^/?#.]+)/.exec(url)?.[1] ?? "";
  return /sprite/i.test(name) ? "" : wordsOf(name.replaceAll("%20", " "));
}

/** @param {Element} control */
export function iconHint(control) {
  const parts = [...Element.prototype.querySelectorAll.call(control, "svg, use, i, span, img")].slice(0, MOST_PARTS).concat(control);
  for (const guess of [tipOf, symbolOf, fileOf]) {
    for (const part of parts) {
      const hint = guess(part, control);
      if (hint) return hint;
    }
  }
  // An editor's toolbar has classes such as "ql-bold".
  if (tagOf(control) !== "button" || control.ariaLabel) return "";
  return attribute(control, "class")?.match(/^[a-z]+-([a-z]+)(?: |$)/)?.[1] ?? "";
}
