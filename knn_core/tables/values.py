"""What the text in a column means: numbers in either decimal style, dates, gaps and categories."""

import unicodedata
from collections import defaultdict
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

ERRORS = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV"]
GAPS = ["", "?", "NaN", "nan", "<NA>", *ERRORS]
"""Gaps in any column. "NA" and "None" are not among them: in a column of text they can be real values."""
_WORDS = ["na", "n/a", "n.a.", "nan", "nat", "none", "null", "missing", "unknown", "inf", "-inf", "infinity", "\\n"]
NUMBER_GAPS = [*GAPS, "-", "--", "–", "\u2014", ".", *(f(w) for w in _WORDS for f in (str.lower, str.upper, str.title))]
"""Gaps in a column of numbers or dates."""
_NUMBER_GAPS = pa.array(NUMBER_GAPS, pa.large_string())

SIGNS = r"^(?:US|R|A|C)?[$€£¥₹] ?| ?(?:[$€£¥₹%]|kr|zł)$"
NUMBER = {
    mark: rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}})(?:[{mark}]\d*)?|[{mark}]\d+)"
    r"(?:[eE][-+]?\d+)?".replace(r"\d", "[0-9]")
    for mark, group in (".,", ",.")
}
_MONTH = "[A-Za-z]{3,9}"
DATE = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[T ,].*)?"
DAYS = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y"]
DAYS += ["%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y"]
TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]


def _bare(cells: pd.Series) -> pd.Series:
    """Cells without what people put around a number: currency and percent signs, an accountant's brackets."""
    if not pc.all(pc.string_is_ascii(pa.array(cells))).as_py():
        cells = cells.str.normalize("NFKC").str.replace("−", "-")
    cells = cells.str.replace(r"^\(([^-]+)\)$|^([\d.,]+)-$", r"-\1\2", regex=True)
    return cells.str.replace(r"^-[$€£¥₹]", "-", regex=True).str.replace(SIGNS, "", regex=True)


def is_value(cells: pd.Series) -> pd.Series:
    """Which cells look like a number or a date."""
    return _bare(cells).str.fullmatch("|".join(f"(?:{pattern})" for pattern in (*NUMBER.values(), DATE)))


def decimal_mark(cells: pd.Series) -> str | None:
    """The decimal mark that most cells prove, or None if none does: 1,5 proves a comma, and 1,500 proves nothing."""
    bare = _bare(cells)
    point, comma = (bare.str.fullmatch(NUMBER[mark]).sum() for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def plain_numbers(cells: pd.Series) -> np.ndarray | None:
    """The quick way, for a column that holds nothing but gaps and numbers as a program writes them."""
    text = pa.array(cells)
    try:
        return pc.cast(pc.if_else(pc.is_in(text, _NUMBER_GAPS), None, text), pa.float64()).to_numpy(False)
    except pa.ArrowInvalid:
        return None


def to_numbers(cells: pd.Series, mark: str) -> pd.Series:
    """Cells as finite floats, NaN where they are none. `mark` settles only the cells that can be read both ways."""
    numbers = plain_numbers(cells) if mark == "." else None
    if numbers is None:
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        bare, found = _bare(pd.Series(distinct, dtype="str")), np.full(len(distinct), np.nan)
        for each in (mark, ".,".replace(mark, "")):
            fits = bare.str.fullmatch(NUMBER[each]).to_numpy() & np.isnan(found)
            plain = bare[fits].str.replace(rf"[^-+\deE{each}]", "", regex=True).str.replace(",", ".")
            found[fits] = pc.cast(pa.array(plain), pa.float64()).to_numpy(zero_copy_only=False)
        numbers = found[codes]
    return pd.Series(np.where(np.isfinite(numbers), numbers, np.nan), index=cells.index)


def to_dates(cells: pd.Series, style: str) -> pd.Series:
    """Cells as dates in one of the styles that `date_styles` names, NaT where they don't fit. Zones become UTC."""
    if style != "ISO8601":
        cells = cells.str.replace(r"[-/., ]+", " ", regex=True)
    dates = pd.to_datetime(cells, format=style, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).astype("datetime64[us]")


def date_styles(cells: pd.Series) -> list[str]:
    """The styles that read the most cells. Two mean that either the day or the month could be first."""
    distinct = pd.Series(cells[cells.str.fullmatch(DATE)].unique(), dtype="str")
    if distinct.str.match(r"\d{4}-\d\d-\d\d").mean() > 0.5:
        return ["ISO8601"]
    styles = [day + time for day, time in product(DAYS, TIMES)]
    if distinct.str.match(r"\d+\.").all():  # nobody writes the month first with dots
        styles = [style for style in styles if not style.startswith("%m")]
    read = {s: to_dates(distinct, s) for s in styles if to_dates(distinct[:20], s).notna().any()}
    most = max((dates.count() for dates in read.values()), default=0)
    best = [style for style, dates in read.items() if dates.count() == most]
    return best[:1] if all(read[style].equals(read[best[0]]) for style in best) else best


def spelling_key(text: str) -> str:
    """What "Yes", "YES" and "yes." have in common. Codes such as "a" and "A", or "Aa" and "AA", stay apart."""
    plain = unicodedata.normalize("NFKC", text).removesuffix(".").casefold()
    genotype = len(plain) % 2 == 0 and plain[::2] == plain[1::2]
    return plain if (len(plain) > 2 and not genotype) or plain == "no" else text


def respellings(cells: pd.Series) -> dict[str, str]:
    """For each value that is spelled in several ways, a map from the rarer spellings to the commonest."""
    counts = cells.value_counts()
    if len(counts) > 1000:
        return {}
    spellings = defaultdict(list)
    for text in counts.sort_index().sort_values(ascending=False, kind="stable").index:
        spellings[spelling_key(text)].append(text)
    return {rare: same[0] for same in spellings.values() for rare in same[1:]}
