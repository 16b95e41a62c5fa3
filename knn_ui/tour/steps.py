"""Read a tour: the embedded one, or a teacher's own, named by KNN_LAB_TOUR."""

import os
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from knn_core.catalogue import SCENARIOS, places
from knn_core.errors import InputError

PAGES = (*SCENARIOS, "playground", "your-data")


@dataclass(frozen=True)
class Step:
    title: str
    link: str  # The page and its settings, as in the address bar.
    text: str
    question: str
    answer: str
    then: str = ""  # The settings that change when the answer shows, as a query string.

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.strip("/")

    @property
    def script(self) -> str:
        return f"pages/{self.page.replace('-', '_')}.py"

    def settings(self, answered: bool) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.link).query) + parse_qsl(self.then if answered else ""))


def _step(number: int, entry: object, name: str) -> Step:
    where, known = f"Step {number} of {name}", [field.name for field in fields(Step)]
    if not isinstance(entry, dict) or not all(isinstance(value, str) for value in entry.values()):
        raise InputError(f"{where} must be a [[step]] table whose values are all in quotes.")
    if odd := sorted((set(entry) | {"then"}) ^ set(known)):
        fault = "lacks" if odd[0] in known else "has the unknown key"
        raise InputError(f'{where} {fault} "{odd[0]}". A step has: {", ".join(known)}.')
    if (step := Step(**entry)).page not in PAGES:
        raise InputError(f"{where} links to no page. Start its link with one of: /{', /'.join(PAGES)}.")
    return step


def read() -> list[Step]:
    """Read afresh on each call, so that a teacher sees an edit at once."""
    path = Path(os.environ.get("KNN_LAB_TOUR") or places.EMBEDDED / "tour.toml")
    try:
        entries = tomllib.loads(path.read_text("utf-8-sig")).get("step")
    except OSError as error:
        raise InputError(f"Can't read the tour {path.name}: {error.strerror}. Check its path.") from error
    except ValueError as error:
        raise InputError(f"The tour {path.name} is not TOML in UTF-8: {error}. Mend it there.") from error
    if not entries or not isinstance(entries, list):
        raise InputError(f"The tour {path.name} has no steps. Start each with a line that says [[step]].")
    return [_step(number, entry, path.name) for number, entry in enumerate(entries, 1)]
