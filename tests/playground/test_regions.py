import base64
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor

from knn_core import KNNClassifier
from knn_core.distance import Metric
from knn_core.model import Model
from knn_core.playground.outline import outline
from knn_core.playground.regions import PIXELS, Regions, centres, depth_for
from knn_core.playground.sets import CLASSES, SETS, SHEET, Recipe, as_dataset
from knn_core.settings import METRICS, WEIGHTS
from knn_core.tables.scaling import Scaler
from knn_ui import plane
from knn_ui.palette import Palette

PALETTE = Palette(CLASSES)
shapes = st.sampled_from([name for name, draw in SETS.items() if draw])
recipes = st.builds(Recipe, shapes, st.integers(1, 120), st.integers(2, 5), st.floats(0, 2), st.floats(0, 0.5))
metrics = st.builds(Metric, st.sampled_from(METRICS), st.sampled_from([1.5, 3.0]))


def painted(regions, k, weights):
    url = plane.picture(regions, k, weights, PALETTE)
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGBA"))


def colours(names):
    return np.array([ImageColor.getrgb(PALETTE.colour(name)) for name in CLASSES])[np.searchsorted(CLASSES, names)]


@given(recipes, metrics, st.sampled_from(WEIGHTS), st.floats(0, 1))
def test_the_middle_of_every_cell_has_the_colour_of_the_prediction(recipe, metric, weights, share):
    points, k = as_dataset(*recipe.draw()), round(recipe.points**share)
    regions = Regions.search(Model(points, Scaler("none"), metric), SHEET, depth_for(k))
    side = PIXELS // regions.cells
    middles = painted(regions, k, weights)[side // 2 :: side, side // 2 :: side, :3].reshape(-1, 3)
    classifier = KNNClassifier(k, weights, metric.name, metric.p).fit(points.items.to_numpy(), points.labels)
    assert (middles == colours(classifier.predict(centres(SHEET, regions.cells)))).all()


@pytest.mark.parametrize("k", [1, 5, 45, 200, 350])
def test_pixels_between_the_middles_nearly_all_agree(k):
    points = as_dataset(*Recipe(points=500).draw())
    regions = Regions.search(Model(points, Scaler("none"), Metric()), SHEET, depth_for(k))
    pixels = np.random.default_rng(0).choice(PIXELS**2, 5000)
    predicted = KNNClassifier(k).fit(points.items.to_numpy(), points.labels).predict(centres(SHEET, PIXELS)[pixels])
    agree = (painted(regions, k, "uniform").reshape(-1, 4)[pixels, :3] == colours(predicted)).all(axis=1)
    assert agree.mean() > 0.985


def test_a_one_sided_vote_is_shaded_deeper():
    points = as_dataset(np.array([[-4, 0], [-4.1, 0], [-4.2, 0], [4, 0], [4.1, 0]]), np.array([0, 0, 0, 1, 1]))
    opacity = painted(Regions.search(Model(points, Scaler("none"), Metric()), SHEET, 5), 3, "uniform")[
        PIXELS // 2, :, 3
    ]
    assert opacity[10] > 1.5 * opacity[-10]


@given(recipes, metrics, st.floats(0, 1), st.tuples(st.floats(0.1, 5), st.floats(-5, 5)))
def test_the_outline_lies_at_the_distance_of_the_farthest_voter(recipe, metric, share, place):
    points, k = as_dataset(*recipe.draw()), round(recipe.points**share)
    model = Model(points, Scaler("none"), metric)
    found = model.neighbours(np.array([place]), k)
    probe = plane.Probe.among(model, place, "Probe", found, k, "uniform")

    def distances(places):
        return metric.between(metric.embed(np.array(places)), metric.embed(np.array([place])))

    radius = found.distances[0, -1]
    assert len(probe.voters) == np.count_nonzero(distances(points.items) <= radius * (1 + 1e-9)) >= k
    if metric.name not in ("cosine", "hamming"):
        assert distances(probe.outline[0]) == pytest.approx(radius, abs=1e-9)
    if metric.name == "cosine":
        assert distances(probe.outline[0][[1, -2]]) == pytest.approx(radius, abs=1e-7)


@pytest.mark.parametrize(("name", "area"), [("euclidean", np.pi), ("manhattan", 2), ("chebyshev", 4)])
def test_circle_diamond_and_square(name, area):
    x, y = outline(np.array([1.0, 2.0]), 1, Metric(name), 100)[0].T
    assert (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(area, rel=1e-3)


def test_hamming_reaches_along_a_cross():
    across, up = outline(np.array([1.0, 2.0]), 0.5, Metric("hamming"), 100)
    assert across.tolist() == [[-99, 2], [101, 2]]
    assert up.tolist() == [[1, -98], [1, 102]]
