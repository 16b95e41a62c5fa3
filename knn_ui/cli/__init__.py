"""The `knn-lab` command. Parsing imports nothing heavy; each command loads what it needs."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from knn_core.catalogue import SCENARIOS
from knn_core.errors import InputError
from knn_core.settings import METRICS, WEIGHTS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    own = "a table, or a folder or zip of labelled photos or digit bitmaps"
    parser.add_argument("data", metavar="DATA", help=f"{', '.join(SCENARIOS)}, {own}")
    parser.add_argument("--preset", choices=["textbook"], help="start from the textbook's recipe")
    parser.add_argument("--k", type=int, help="how many neighbours vote")
    parser.add_argument("--holdout", type=float, help="the share of DATA to test on, such as 0.2")
    parser.add_argument("--seed", type=int, help="seeds the split")
    parser.add_argument("--metric", help=", ".join(METRICS))
    parser.add_argument("--p", type=float, help="Minkowski's power")
    parser.add_argument("--weights", choices=WEIGHTS, help="how votes count")
    parser.add_argument("--scaling", help="for tables: none, min-max, z-score or, for your own, learned")
    parser.add_argument("--features", help="for digits: pixels or strokes; for photos: sift, bovw or pretrained")
    parser.add_argument("--words", type=int, help="for the textbook's photo encoder: the size of its vocabulary")
    parser.add_argument("--label", metavar="COLUMN", help="the column to predict")
    parser.add_argument("--group", metavar="COLUMN", help="rows that share a value stay on one side of every split")
    parser.add_argument("--task", choices=["classify", "regress"], help="whether the label is a class or a measurement")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="knn-lab", description="See k-nearest neighbours work. With no command, open the dashboard.")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets the room's network in (default: %(default)s)")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--tour", metavar="FILE", help="a tour of your own, in place of the built-in one")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    fetch = commands.add_parser("fetch", help="download the original data")
    fetch.add_argument("names", nargs="*", metavar="NAME", help="dating, digits, pets or pretrained (default: all)")
    evaluate = commands.add_parser("evaluate", help="score a model on data that it did not train on")
    _add_model_options(evaluate)
    evaluate.add_argument("--json", action="store_true", help="print one JSON object")
    predict = commands.add_parser("predict", help="train on all of DATA, and print answers as CSV")
    _add_model_options(predict)
    predict.add_argument("queries", nargs="+", metavar="QUERY", help="a table, pictures, bitmaps, or a folder of them")
    for command in (parser, evaluate, predict):
        hint = "a folder with DINOv2-small's model.safetensors, to use in place of the download"
        command.add_argument("--model", metavar="FOLDER", default=argparse.SUPPRESS, help=hint)
    return parser


def say(message: object) -> None:
    """One line on standard error. Standard output holds only the result."""
    print("knn-lab:", *str(message).split(), file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
        if "model" in options:
            if not Path(options.model, "model.safetensors").is_file():
                raise InputError(f"There is no model.safetensors in {options.model}. Name the folder that holds it.")
            os.environ["KNN_LAB_MODEL"] = str(Path(options.model).resolve())
        import_module(f"knn_ui.cli.{options.command or 'serve'}").run(options)
        sys.stdout.flush()
    except InputError as error:
        say(error)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # A reader such as `head` has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
