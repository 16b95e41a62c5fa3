"""Rebuild data/movies.csv and data/dating.csv: `uv run -m scripts.build_tables`."""

import numpy as np
import pandas as pd

from knn_core.catalogue.places import EMBEDDED

TEXTBOOK_FILMS = [(1, 101, "Romance"), (5, 89, "Romance"), (108, 5, "Action"), (115, 8, "Action")]
INVENTED_FILMS = [
    ("Letters to Lisbon", 12, 74, "Romance"),
    ("The Last Tram Home", 22, 108, "Romance"),
    ("Two Umbrellas", 9, 52, "Romance"),
    ("A Duel at the Wedding", 47, 88, "Romance"),
    ("Slow Train to June", 30, 66, "Romance"),
    ("The Fencing Lesson", 58, 72, "Romance"),
    ("Orchard in Winter", 18, 33, "Romance"),
    ("Harbour Lights Out", 36, 94, "Romance"),
    ("The Boxer's Bride", 82, 46, "Romance"),
    ("Salt and Violins", 40, 49, "Romance"),
    ("Iron Monsoon", 96, 21, "Action"),
    ("Exit Wound Avenue", 74, 10, "Action"),
    ("Nine Bridges Down", 52, 14, "Action"),
    ("Spies on Honeymoon", 78, 91, "Action"),
    ("The Granite Convoy", 112, 38, "Action"),
    ("Rooftop Ransom", 66, 33, "Action"),
    ("Kiss the Fuse", 93, 66, "Action"),
    ("Dead Reckoning Road", 88, 30, "Action"),
    ("One Quiet Heist", 33, 19, "Action"),
    ("Thunder at Teatime", 104, 55, "Action"),
]

# Summary figures of Helen's table: rows, then the mean and deviation of miles and of games, then their correlation.
# Ice cream is uniform from 0 to 1.7 litres in every class.
DATING_CLASSES = {
    "didntLike": (342, (55_700, 6.4), (16_700, 4.4), 0.75),
    "smallDoses": (331, (10_400, 3.0), (5_400, 3.0), -0.1),
    "largeDoses": (327, (34_100, 10.1), (9_800, 2.0), -0.08),
}


def movies() -> pd.DataFrame:
    book = [(f"Textbook film {number}", *film, False) for number, film in enumerate(TEXTBOOK_FILMS, 1)]
    rows = book + [(*film, True) for film in INVENTED_FILMS]
    return pd.DataFrame(rows, columns=["title", "fights", "kisses", "genre", "invented"])


def dating(seed: int = 0) -> pd.DataFrame:
    random, parts = np.random.default_rng(seed), []
    for name, (rows, means, deviations, correlation) in DATING_CLASSES.items():
        first, second = random.standard_normal((2, rows))
        scores = np.column_stack([first, correlation * first + (1 - correlation**2) ** 0.5 * second])
        miles, games = (scores * deviations + means).clip(min=0).T
        ice_cream = random.uniform(0, 1.7, rows)
        parts.append(
            pd.DataFrame({"miles": miles.astype(int), "games": games, "ice_cream": ice_cream, "verdict": name})
        )
    return pd.concat(parts).sample(frac=1, random_state=seed).round(4)


if __name__ == "__main__":
    movies().to_csv(EMBEDDED / "movies.csv", index=False, lineterminator="\n")
    dating().to_csv(EMBEDDED / "dating.csv", index=False, lineterminator="\n")
