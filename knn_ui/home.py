"""The picture on the Home page, drawn without the scientific libraries so that Home opens at once."""

import math
from urllib.parse import quote

from knn_ui.palette import COLOURS, NEUTRAL

_K = 5
_NEW = (200, 125)
_POINTS = (
    [(40, 60), (78, 30), (62, 128), (108, 84), (30, 186), (96, 176), (160, 98), (152, 152), (186, 178), (128, 222)],
    [(236, 96), (256, 146), (226, 30), (296, 62), (318, 128), (360, 44), (284, 204), (372, 160), (340, 218)],
)


def picture() -> str:
    """HTML: two classes, a new point, and the circle that holds its nearest neighbours."""
    points = sorted((math.dist(_NEW, point), kind, *point) for kind, group in enumerate(_POINTS) for point in group)
    (x0, y0), radius = _NEW, (points[_K - 1][0] + points[_K][0]) / 2
    shapes = [f'<circle cx="{x0}" cy="{y0}" r="{radius:.0f}" fill="#8882" stroke="{NEUTRAL}" stroke-dasharray="6 5"/>']
    for rank, (_, kind, x, y) in enumerate(points):
        paint = f'fill="{COLOURS[kind]}" opacity="{1 if rank < _K else 0.5}"'
        if rank < _K:
            shapes.append(f'<path d="M{x0} {y0}L{x} {y}" stroke="{COLOURS[kind]}" stroke-width="2.5"/>')
        triangle, disc = f'<path d="M{x} {y - 12}l11 20h-22z" {paint}/>', f'<circle cx="{x}" cy="{y}" r="10" {paint}/>'
        shapes.append(triangle if kind else disc)
    shapes.append(f'<circle cx="{x0}" cy="{y0}" r="15" fill="#ffd400" stroke="#222" stroke-width="1.5"/>')
    shapes.append(f'<text x="{x0}" y="{y0 + 7}" text-anchor="middle" font-size="21" font-family="sans-serif">?</text>')
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 245">{"".join(shapes)}</svg>'
    triangles = sum(kind for _, kind, _, _ in points[:_K])
    caption = f"Of the {_K} nearest, {_K - triangles} are circles and {triangles} are triangles: call it a "
    caption += "triangle." if 2 * triangles > _K else "circle."
    return (
        f'<img class="knn-picture" alt="A new point among circles and triangles" src="data:image/svg+xml,{quote(svg)}">'
        f'<p class="knn-note" style="text-align:center">{caption}</p>'
    )
