// Evaluated in the report's page. Opens all that is folded, and gives what the test holds against.
(() => {
  document.querySelectorAll("details").forEach((folded) => (folded.open = true));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  // Relative luminance and contrast as WCAG 2 defines them.
  const luminance = (colour) =>
    channels(colour)
      .slice(0, 3)
      .map((value) => (value / 255 <= 0.04045 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4))
      .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0);
  const backdrop = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? backdrop(element.parentElement) : colour;
  };
  const contrast = (element) => {
    const pair = [getComputedStyle(element).color, backdrop(element)].map((colour) => luminance(colour) + 0.05);
    return Math.max(...pair) / Math.min(...pair);
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  return {
    headline: document.querySelector("h1").innerText,
    text: document.body.innerText,
    elements: [...new Set(all("body *").map((element) => element.localName))],
    attributes: [...new Set(all("body *").flatMap((element) => element.getAttributeNames()))],
    links: all("a").map((link) => link.getAttribute("href")),
    ids: all("[id]").map((element) => "#" + element.id),
    faults: all(".fault code").map((line) => line.innerText),
    never: all(".never .line code").map((line) => line.innerText),
    sides: all(".limits .side").map((side) => ({ state: side.classList[1], sign: side.innerText, name: side.title })),
    legend: all(".legend .side").map((side) => side.innerText),
    brightness: luminance(backdrop(document.body)),
    contrast: Math.min(...all("body *").filter(hasText).map(contrast)),
    width: document.documentElement.scrollWidth,
  };
})();
