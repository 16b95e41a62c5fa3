"""`knn-lab evaluate`."""

import json
from argparse import Namespace
from dataclasses import asdict

from knn_core.scores import Accuracy, percent
from knn_core.vote import check_k
from knn_ui.cli import say
from knn_ui.cli.loading import load


def run(options: Namespace) -> None:
    problem, settings = load(options)
    check_k(settings.k, len(problem.dataset))
    tested = problem.evaluate(settings, settings.k)
    check_k(settings.k, tested.neighbours.depth)
    score, train, source = tested.score(settings.k, settings.weights), len(tested.model.train), problem.dataset.source
    for note in problem.notes:
        say(note)
    used = {name: value for name, value in asdict(settings).items() if value is not None}
    if options.json:
        print(json.dumps({"data": source, "train": train, **asdict(score), **used}))
        return
    print(source)
    how = "scored by leave-one-out" if settings.holdout is None else f"{score.test:,} held out"
    print(f"{train:,} training items, {how}; k = {settings.k}, {settings.metric}, {settings.weights} weights")
    if isinstance(score, Accuracy):
        low, high = score.interval
        errors = f"{score.errors} error{'s' * (score.errors != 1)} in {score.test}"
        print(f"{errors}: accuracy {percent(score.accuracy)} (95% interval {percent(low)} to {percent(high)})")
        print(f"Baseline, always guessing {score.largest}: {score.baseline:.1%}")
    else:
        print(f"Mean absolute error {score.mae:.4g}" + ("" if score.r2 is None else f", R2 {score.r2:.3f}"))
        print(f"Baseline, always guessing the mean: {score.baseline:.4g}")
