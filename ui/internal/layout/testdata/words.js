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
  const sorted = { shown: [], hidden: [], scrolled: [] };
  const range = new Range();
  for (const text of texts) {
    const parent = boxed(text.parentElement);
    range.selectNodeContents(text);
    const [box, part] = [range.getBoundingClientRect(), parts.get(parent)];
    const drawn = box.width > 0 && parent.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const overlaps = box.right > part.left && box.left < part.right && box.bottom > part.top && box.top < part.bottom;
    const seen = part.width > 1 && part.height > 1 && overlaps;
    sorted[!drawn ? "hidden" : seen ? "shown" : scrolls(parent) ? "scrolled" : "hidden"].push(text.data);
  }
  await fetch("/words", { method: "POST", body: JSON.stringify(sorted) });
})();
