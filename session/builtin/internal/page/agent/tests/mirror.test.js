import { mirrorOf } from "../mirror.js";
import { stopObserving } from "../watch.js";
import { same, show, test } from "./harness.js";

const OPTIONS = { roles: true, geometry: true, interactiveOnly: false, textRefs: false, maxDepth: Infinity, maxElements: Infinity, region: null };

/**
 * The paragraphs that a patch holds.
 * @param {number} reader
 * @param {number} since
 * @param {number} version
 */
function sent(reader, since, version) {
  const { wire } = mirrorOf(reader).read({ reader, since, version, known: "", secrets: 0, shown: [], thorough: false }, OPTIONS);
  return wire.paragraphs.flatMap(({ text }) => text || []);
}

test("a patch holds the whole of each paragraph that has changed, and no other", () => {
  const byId = show("<p>First.</p><p id=second>Sec<b>ond.</b></p>");
  same(sent(1, 0, 1), ["First.", "Second."]);
  same(sent(1, 1, 2), []);
  byId("second").append(" More.");
  same(sent(1, 2, 3), ["Second. More."]);
  stopObserving();
});

test("a reader who has missed one answer still gets a patch, and one who has missed more gets the whole", () => {
  const byId = show("<p id=first>First.</p><p id=second>Second.</p><p>Third.</p>");
  sent(1, 0, 1);
  byId("first").textContent = "One.";
  sent(1, 1, 2);
  byId("second").textContent = "Two.";
  same(sent(1, 1, 3), ["One.", "Two."]);
  same(sent(1, 2, 4), ["One.", "Two.", "Third."]);
  stopObserving();
});

test("two readers do not take each other's changes", () => {
  const byId = show("<p id=first>First.</p><p>Second.</p>");
  sent(1, 0, 1);
  sent(2, 0, 1);
  byId("first").textContent = "One.";
  same([sent(1, 1, 2), sent(2, 1, 2)], [["One."], ["One."]]);
  stopObserving();
});
