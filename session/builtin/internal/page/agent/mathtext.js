// Writes a formula on one line, with brackets wherever its layout did their work.

import { words } from "./aria.js";

/**
 * A part of a formula, as MathML has it.
 * @typedef {object} Term
 * @property {string} kind The name of its MathML element.
 * @property {Term[]} parts
 * @property {string} [text] That of a token.
 * @property {(name: string) => string | null} [attribute]
 */

/** No formula that a person reads nests deeper. */
export const MAX_DEPTH = 100;

export const TOKENS = words("mi mn mo mtext ms");

const RELATIONS = /^[=≠<>≤≥≈≡≅∼≃∝∈∉∋⊂⊃⊆⊇→←↔⇒⇐⇔⟹⟸⟺⟶↦≪≫⩽⩾≔]+$|^:=$/u;
const OPERATIONS = /^[-+−±∓×÷·⋅∗∘∪∩∧∨⊕⊗∖]$/u;
const OPENINGS = /^[([{⟨⌊⌈]$/u;
const LARGE_OPERATORS = /^[∑∏∐∫∬∭∮⋃⋂]/u;
const UNSEEN_OPERATORS = /[\u2061-\u2064\u200b]/gu;
const ROOT_SIGNS = new Map([["2", "√"], ["3", "∛"], ["4", "∜"]]);

/** What is set over a term, by the word that says so. */
const ACCENTS = new Map(Object.entries({ hat: "^ˆ\u0302", bar: "¯‾―ˉ_\u0304\u0305", vec: "→\u20d7", tilde: "~˜\u0303", dot: "˙\u0307", ddot: "¨\u0308" }).flatMap(([word, signs]) => [...signs].map((sign) => [sign, word])));

const DOUBLE_STRUCK = new Map(Object.entries({ C: "ℂ", H: "ℍ", N: "ℕ", P: "ℙ", Q: "ℚ", R: "ℝ", Z: "ℤ" }));

/** @param {Term} term */
function tokenText({ text = "", attribute }) {
  // Few terminals have the slanted letters of mathematics.
  const plain = text.replace(UNSEEN_OPERATORS, "").replace(/[\u{1d434}-\u{1d467}\u{1d6e2}-\u{1d71b}ℎ]/gu, (letter) => letter.normalize("NFKC"));
  return (attribute?.("mathvariant") === "double-struck" && DOUBLE_STRUCK.get(plain)) || plain.replace(/\s+/g, " ");
}

/**
 * Whether a text is wholly inside one pair of brackets.
 * @param {string} text
 */
function isBracketed(text) {
  let depth = 0;
  for (let i = 0; i < text.length; i++) {
    depth += Number("([{".includes(text[i])) - Number(")]}".includes(text[i]));
    if (depth === 0) return i > 0 && i === text.length - 1;
  }
  return false;
}

/**
 * Whether a text is one number, letter or sign.
 * @param {string} text
 */
function isAtom(text) {
  return /^(?:\d+(?:\.\d+)?|.\p{M}*′*)$/u.test(text) || isBracketed(text);
}

/**
 * The term inside any rows that hold nothing else.
 * @param {Term} term
 * @returns {Term}
 */
function coreOf(term) {
  const seen = term.parts.filter((part) => (part.text === undefined ? part.parts.length > 0 : tokenText(part)));
  const wraps = term.kind === "semantics" || (seen.length === 1 && !WRITERS.has(term.kind));
  return wraps && seen[0] ? coreOf(seen[0]) : term;
}

/**
 * A term that has to be read as one, so in brackets unless it is.
 * @param {Term | undefined} term
 */
function operand(term) {
  const text = tight(term);
  const isToken = term && TOKENS.has(coreOf(term).kind) && !text.includes(" ");
  return !text || isAtom(text) || isToken ? text : `(${text})`;
}

/**
 * A side of a fraction, which a power or a root can be without brackets.
 * @param {Term | undefined} term
 */
function factor(term) {
  return term && /^(msup|msub|msubsup|msqrt)$/.test(coreOf(term).kind) ? tight(term) : operand(term);
}

/** @param {Term | undefined} term */
function tight(term) {
  return term ? write(term).trim() : "";
}

/**
 * @param {string} sign
 * @param {Term | undefined} term
 */
function script(sign, term) {
  const text = tight(term);
  if (!text || (sign === "^" && /^[′″‴°]+$/u.test(text))) return text;
  if (sign === "^" && text === "∘") return "°";
  return sign + (isAtom(text) ? text : `(${text.replace(/ ([^\p{L}\p{N} ]) /gu, "$1")})`);
}

/** @param {Term} term */
function fraction({ parts: [above, below], attribute }) {
  const barless = parseFloat(attribute?.("linethickness") ?? "") === 0;
  return barless ? `${factor(above)} choose ${factor(below)}` : `${factor(above)}/${factor(below)}`;
}

/** @param {Term} term */
function root({ parts: [base, index] }) {
  const degree = operand(index);
  const sign = ROOT_SIGNS.get(degree);
  return sign ? sign + operand(base) : `${operand(base)}^(1/${degree})`;
}

/** @param {Term} term */
function over({ parts: [base, above] }) {
  const sign = above && coreOf(above);
  const accent = sign && ACCENTS.get(tokenText(sign));
  return accent ? `${accent}(${tight(base)})` : operand(base) + script("^", above);
}

/** @param {Term} term */
function underAndOver({ parts: [base, below, above] }) {
  return operand(base) + script("_", below) + script("^", above);
}

/** @param {Term} term */
function manyScripts({ parts: [base, ...scripts] }) {
  const pairs = (/** @type {Term[]} */ terms) => terms.map((term, i) => script(i % 2 ? "^" : "_", term)).join("");
  const split = scripts.findIndex(({ kind }) => kind === "mprescripts");
  const before = split < 0 ? "" : pairs(scripts.slice(split + 1)) + " ";
  return before + operand(base) + pairs(split < 0 ? scripts : scripts.slice(0, split));
}

/**
 * The cells of a matrix are parted by commas, and those that only line equations up are not.
 * @param {Term} row
 */
function tableRow({ kind, parts }) {
  const cells = parts.map(tight).filter(Boolean);
  if (kind === "mlabeledtr") return [...cells.slice(1), cells[0]].join(" ");
  return cells.reduce((line, cell) => line + (RELATIONS.test(cell[0]) || /[,=]$/.test(line) ? " " : ", ") + cell, cells.shift() ?? "");
}

/** @param {Term} term */
function fenced({ parts, attribute }) {
  const separator = (attribute?.("separators") ?? ",").trim().slice(0, 1);
  return (attribute?.("open") ?? "(") + parts.map(tight).join(separator + " ") + (attribute?.("close") ?? ")");
}

/** @type {Map<string, (term: Term) => string>} */
const WRITERS = new Map(
  Object.entries({
    mfrac: fraction,
    mroot: root,
    mover: over,
    munder: underAndOver,
    munderover: underAndOver,
    msub: underAndOver,
    msubsup: underAndOver,
    mmultiscripts: manyScripts,
    mfenced: fenced,
    msup: (/** @type {Term} */ { parts: [base, power] }) => operand(base) + script("^", power),
    msqrt: (/** @type {Term} */ { parts }) => "√" + operand({ kind: "mrow", parts }),
    mtable: (/** @type {Term} */ { parts }) => parts.map(tableRow).join("; "),
    semantics: (/** @type {Term} */ { parts }) => tight(parts[0]),
    maction: (/** @type {Term} */ { parts }) => tight(parts[0]),
    mspace: (/** @type {Term} */ { attribute }) => (parseFloat(attribute?.("width") ?? "") > 0 ? " " : ""),
    mphantom: () => "",
  }),
);

/**
 * Whether two terms that touch would be read as one, as the 2 of x^2 and a 3 would.
 * @param {Term} left
 * @param {string} leftText
 * @param {Term} right
 * @param {string} rightText
 */
function runTogether(left, leftText, right, rightText) {
  const isWord = (/** @type {Term} */ term, /** @type {string} */ text) => term.kind !== "mtext" && /^\p{L}{2}/u.test(text) && term.kind !== "mrow";
  if (LARGE_OPERATORS.test(leftText) || LARGE_OPERATORS.test(rightText)) return !OPENINGS.test(leftText);
  if (right.kind === "mfrac" && left.kind.startsWith("munder")) return true;
  if (!/^[\p{L}\p{N}√∛∜]/u.test(rightText)) return false;
  const endsOpen = /^m(su[bp]|under|over|sqrt|root|multi)/.test(left.kind) || isWord(left, leftText);
  const digitsMeet = /\d$/.test(leftText) && /^\d/.test(rightText) && right.kind !== "mn";
  const wordsMeet = isWord(right, rightText) && /[\p{L}\p{N})]$/u.test(leftText);
  return endsOpen || digitsMeet || wordsMeet;
}

/** @param {Term[]} parts */
function row(parts) {
  const terms = parts.map((part) => ({ term: coreOf(part), text: write(part) })).filter(({ text }) => text);
  const isSign = (/** @type {number} */ i) => !terms[i] || /^[^\p{L}\p{N}]*$/u.test(terms[i].text);
  const isClosed = (/** @type {number} */ i) => !!terms[i] && (!isSign(i) || /[)\]}|!′∞%⟩⌋⌉…⋯]$/u.test(terms[i].text));
  const multiplies = (/** @type {number} */ i) => !isSign(i + 1) || OPENINGS.test(terms[i + 1]?.text ?? "") || /^[/÷]$/.test(terms[i - 1]?.text ?? "");
  let line = "";
  for (const [i, { term, text }] of terms.entries()) {
    const before = terms[i - 1];
    const mixedNumber = before?.term.kind === "mn" && /^\d+\/\d+$/.test(text);
    const isFraction = term.kind === "mfrac" && !mixedNumber;
    const bareFraction = isFraction && (multiplies(i) || isClosed(i - 1));
    const shown = bareFraction ? `(${text})` : text;
    const isBinary = OPERATIONS.test(text) && isClosed(i - 1) && terms[i + 1];
    const groupsDigits = before?.term.kind === "mn" && terms[i + 1]?.term.kind === "mn" && /^\d{3}$/.test(terms[i + 1].text);
    if (RELATIONS.test(text) || isBinary) line += ` ${text} `;
    else if (/^[,;]$/.test(text) && !groupsDigits) line += text + " ";
    else line += before && runTogether(before.term, before.text, term, shown) ? " " + shown : shown;
  }
  return line;
}

/**
 * @param {Term} term
 * @returns {string}
 */
function write(term) {
  if (term.text !== undefined) return tokenText(term);
  return WRITERS.get(term.kind)?.(term) ?? row(term.parts);
}

/** @param {Term} formula */
export function mathText(formula) {
  return write(formula).replace(/ {2,}/g, " ").trim();
}
