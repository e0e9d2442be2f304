// Sorts a page's words by what the browser does with them. It shares nothing with the page agent, and leaves clipping to
// an IntersectionObserver. Words that a box has only scrolled out of sight are neither shown nor hidden.
(async () => {
  const texts = [];
  for (const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const node = walker.currentNode;
    if (/\S/.test(node.data) && !node.parentElement.closest("script, style, noscript, textarea, select, title")) texts.push(node);
  }
  const boxed = (element) => (getComputedStyle(element).display === "contents" ? boxed(element.parentElement) : element);
  const parts = await new Promise((resolve) => {
    const far = "1000000px";
    const report = (entries) => resolve(new Map(entries.map((entry) => [entry.target, entry.intersectionRect])));
    const observer = new IntersectionObserver(report, { root: document, rootMargin: `0px ${far} ${far} ${document.dir === "rtl" ? far : "0px"}` });
    for (const element of [document.body, ...texts.map((text) => boxed(text.parentElement))]) observer.observe(element);
  });
  const scrolls = (element) => !!element && (/auto|scroll/.test(getComputedStyle(element).overflow) || scrolls(element.parentElement));
  const sorted = { shown: [], hidden: [], scrolled: [], steps: [], apart: [] };
  const seenTexts = [];
  const range = new Range();
  for (const text of texts) {
    const parent = boxed(text.parentElement);
    range.selectNodeContents(text);
    const [box, part] = [range.getBoundingClientRect(), parts.get(parent)];
    const drawn = box.width > 0 && parent.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const overlaps = box.right > part.left && box.left < part.right && box.bottom > part.top && box.top < part.bottom;
    const seen = part.width > 1 && part.height > 1 && overlaps;
    sorted[!drawn ? "hidden" : seen ? "shown" : scrolls(parent) ? "scrolled" : "hidden"].push(text.data);
    if (drawn && seen) seenTexts.push({ text, lines: [...range.getClientRects()].filter(({ width }) => width > 0) });
  }

  // Two words that the browser draws apart: on two lines, with a gap between them, or one of them raised.
  for (const [i, { text, lines }] of seenTexts.entries()) {
    const before = seenTexts[i - 1];
    const [last, first] = [before?.text.data.match(/[\p{L}\p{N}]+(?=\s*$)/u)?.[0], text.data.match(/^\s*([\p{L}\p{N}]+)/u)?.[1]];
    if (!last || !first || !lines[0] || !before.lines[0]) continue;
    const [a, b] = [before.lines.at(-1), lines[0]];
    const spaced = /\s$/.test(before.text.data) || /^\s/.test(text.data);
    const gap = Math.max(b.left - a.right, a.left - b.right);
    const shifted = Math.abs(a.bottom - b.bottom) > Math.min(a.height, b.height) / 3 && !/^(st|nd|rd|th)$/.test(first);
    if (spaced || gap >= 3 || shifted) sorted.apart.push(last + first);
  }

  // A step in depth: a paragraph that starts further in, or further out, than the one of its kind right above it.
  const blockOf = (element) => (/^(inline|contents)/.test(getComputedStyle(element).display) ? blockOf(element.parentElement) : element);
  const [blocks, lastOfKind] = [new Set(), new Map()];
  for (const { text, lines } of seenTexts) {
    const block = blockOf(text.parentElement);
    if (blocks.has(block) || !lines[0]) continue;
    blocks.add(block);
    const { textAlign, direction, font } = getComputedStyle(block);
    const kind = [block.localName, block.className, font].join();
    const [above, here] = [lastOfKind.get(kind), { text: text.data, left: lines[0].left, box: block.getBoundingClientRect() }];
    lastOfKind.set(kind, here);
    if (!above || direction !== "ltr" || !/start|left|justify/.test(textAlign)) continue;
    const [step, down] = [here.left - above.left, here.box.top - above.box.top];
    const sharesColumn = Math.abs(here.box.right - above.box.right) <= Math.abs(step) && down > 0 && here.box.top - above.box.bottom < 200;
    if (sharesColumn && Math.abs(step) >= 12 && Math.abs(step) <= 96) sorted.steps.push({ above: above.text, below: here.text, inwards: step > 0 });
  }
  await fetch("/words", { method: "POST", body: JSON.stringify(sorted) });
})();
