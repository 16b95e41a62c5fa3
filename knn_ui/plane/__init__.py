"""A light chart of points in a plane, which can report the mouse and the finger. Python does all the arithmetic.

A read-only chart of a query joined to its neighbours:

    plane.show("key", "What it shows", Axis.around("Miles", xs), Axis.around("Games", ys),
               Points(rows, labels, view.palette), Probe(query, "New person", voters))
"""

from knn_ui.plane.component import Gesture, Pointer, Tool, show
from knn_ui.plane.layers import Axis, Line, Points, Probe, picture

__all__ = ["Axis", "Gesture", "Line", "Pointer", "Points", "Probe", "Tool", "picture", "show"]
