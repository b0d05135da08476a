"""The tree as an SVG file, with its legend."""

from wakagi.charts import text
from wakagi.export.picture import tree_styles, well_formed
from wakagi.web.components.drawing.tree import TreeArtist
from wakagi.web.components.subject import Subject
from wakagi.web.core.rendering import markup
from wakagi.web.core.urls import ASSETS

# A picture of more nodes than this is folded, as on the screen.
DRAWN_NODES = 1000


def tree_svg(subject: Subject, *, with_font: bool = True) -> str:
    bench, labels = subject.bench, subject.labels
    drawing = TreeArtist(bench, labels, whole_up_to=DRAWN_NODES).draw()
    width, legend, x, y = max(drawing.width, 320), [], 14.0, drawing.height + 12
    for label, name in enumerate(labels.classes(bench)):
        lines = text.wrap(name, width - 50, 12, 3)
        room = max(text.width(line, 12) for line in lines) + 32
        x, y = (14.0, y + 20) if x > 14 and x + room > width else (x, y)
        legend.append((label, round(x), y, lines))
        x, y = (x + room, y) if len(lines) == 1 else (width, y + 16 * (len(lines) - 1))
    arguments = {
        "drawing": drawing,
        "legend": legend,
        "width": width,
        "height": y + 16,
        "styles": tree_styles(ASSETS / "static", with_font=with_font),
    }
    return well_formed(markup("charts/standalone.svg", title=subject.title, **arguments))
