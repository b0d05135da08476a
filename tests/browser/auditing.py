"""Runs axe on a screen at two widths, for little more than the cost of one."""

from axe_playwright_python.base import AXE_SCRIPT

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The rules whose answer a media query or an opened table can change, but for contrast, which is slow.
LAYOUT = [
    "target-size",
    "scrollable-region-focusable",
    "button-name",
    "link-name",
    "summary-name",
    "th-has-data-cells",
]

_AUDIT = """async ([rules, unfold]) => {
  const folded = unfold ? [...document.querySelectorAll(".numbers:not([open])")] : [];
  for (const numbers of folded) numbers.open = true;
  // At a few scroll positions the sticky Apply bar leaves a sliver of a link, which axe takes for its size.
  const bar = document.querySelector(".cut-bar");
  if (bar) bar.style.position = "static";
  const options = { runOnly: rules, resultTypes: ["violations"], preload: false, selectors: false };
  const { violations } = await axe.run(options);
  const quoted = (nodes) => nodes.slice(0, 3).map((node) => node.html.slice(0, 150));
  const faults = violations.map(({ id, nodes }) => [id, quoted(nodes)]);
  if (document.documentElement.scrollWidth > innerWidth) faults.push(["scrolls sideways", location.href]);
  // Scripts and morphing find elements by id, and axe no longer checks that ids are distinct.
  const shadowed = [...document.querySelectorAll("[id]")].filter((node) => {
    return document.getElementById(node.id) !== node;
  });
  if (shadowed.length) faults.push(["repeats ids", shadowed.slice(0, 3).map((node) => node.id)]);
  bar?.removeAttribute("style");
  for (const numbers of folded) numbers.open = false;
  return faults.map((fault) => [innerWidth, ...fault]);
}"""


def faults_of(page, other_width):
    """Every rule at the page's own width; then the layout at the other, with each chart's numbers open."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    size, faults = page.viewport_size, page.evaluate(_AUDIT, [WCAG, False])
    page.set_viewport_size(size | {"width": other_width})
    # An open menu is placed again by the resize event, which comes with the next frame.
    page.evaluate("new Promise(requestAnimationFrame)")
    faults += page.evaluate(_AUDIT, [LAYOUT, True])
    page.set_viewport_size(size)
    return faults
