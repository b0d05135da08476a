"""Measures a screen as Chromium has drawn it: the size of its text, what is cut off, and its controls."""

_TEXTS = """(within) => {
  const found = [];
  const isUnseen = (element) =>
    element && (getComputedStyle(element).clipPath === "inset(50%)" || isUnseen(element.parentElement));
  const walker = document.createTreeWalker(document.querySelector(within), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, range] = [walker.currentNode, new Range()];
    const [element, text] = [node.parentElement, node.textContent.trim()];
    range.selectNodeContents(node);
    const box = range.getBoundingClientRect();
    const isShown = element.checkVisibility({ visibilityProperty: true }) && !isUnseen(element);
    if (!text || !box.width || !isShown) continue;
    const matrix = element.getScreenCTM?.();
    const scale = matrix ? Math.hypot(matrix.c, matrix.d) : 1;
    const size = parseFloat(getComputedStyle(element).fontSize) * scale;
    // What a box scrolls out of sight can be scrolled back, so only boxes inside that one can cut it off.
    let [isCut, isScrolledAway] = [null, false];
    for (let outer = element; outer !== document.body; outer = outer.parentElement) {
      const style = getComputedStyle(outer);
      const isBox = outer instanceof SVGElement ? !outer.ownerSVGElement : style.display !== "inline";
      if (!isBox || style.overflow === "visible") continue;
      const frame = outer.getBoundingClientRect();
      // A line's box is taller than its letters.
      const [sideways, upright] = [
        box.left < frame.left - 1 || box.right > frame.right + 1,
        box.top < frame.top - size / 4 || box.bottom > frame.bottom + size / 4,
      ];
      if (/auto|scroll/.test(style.overflow)) {
        [isCut, isScrolledAway] = [false, sideways || upright];
        break;
      }
      if (sideways || upright) {
        isCut = true;
        break;
      }
    }
    isCut ??= box.left < -1 || box.right > innerWidth + 1;
    found.push({ text, size: Math.round(size * 10) / 10, isCut, isScrolledAway });
  }
  return found;
}"""

_CONTROLS = """(within) => [...document.querySelector(within).querySelectorAll(
  "a[href], button, input, select, textarea, summary, [role=button], [role=slider]"
)].filter((control) => {
  const { x, y, width, height } = control.getBoundingClientRect();
  return width > 1 && control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).length"""


def _texts(page, within):
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    return page.evaluate(_TEXTS, within)


def small_text(page, within="body", least=13):
    """Each text that is drawn smaller than `least` pixels, with its size. A drawing's scale counts."""
    return {each["text"]: each["size"] for each in _texts(page, within) if each["size"] < least}


def clipped_text(page, within="body", *, may_scroll=True):
    """Each text that a box or the window cuts off; unless `may_scroll`, each that needs scrolling to too."""
    return [
        each["text"]
        for each in _texts(page, within)
        if each["isCut"] or (each["isScrolledAway"] and not may_scroll)
    ]


def controls_in_view(page, within="body"):
    return page.evaluate(_CONTROLS, within)
