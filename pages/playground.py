"""Points in a plane, where every part of kNN can be seen."""

from knn_ui import frame, links
from knn_ui.playground import compare, experiments, explore, regression

frame.title("Playground")

views = {
    "explore": ("Explore", explore.section),
    "compare": ("Compare", compare.section),
    "stretch": ("Stretch an axis", experiments.stretch),
    "dimensions": ("Many dimensions", experiments.noise),
    "rare": ("A rare class", experiments.rare),
    "regression": ("Regression", regression.section),
}
links.tabs(dict(views.values()), "view", spellings=list(views))
