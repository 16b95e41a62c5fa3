"""`knn-lab`: the dashboard."""

import os
import socket
from argparse import Namespace
from pathlib import Path

from streamlit.web import cli

from knn_core.errors import InputError
from knn_ui import room
from knn_ui.tour import steps

_PACKAGE = Path(__file__).parents[1]
# A wheel carries app.py, pages/ and .streamlit/ inside the package; a checkout keeps them beside it.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent


def _free_port(host: str, wanted: int | None) -> int:
    for port in range(8501, 8600) if wanted is None else [wanted]:
        try:
            with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError) as error:
            reason = str(error).rstrip(".")
    raise InputError(f"Can't listen on {host}, port {port}: {reason}. Choose another --host or --port.")


def run(options: Namespace) -> None:
    if options.tour:
        os.environ["KNN_LAB_TOUR"] = str(Path(options.tour).absolute())
        steps.read()
    host, port = options.host, _free_port(options.host, options.port)
    print("kNN Lab is at", room.url("127.0.0.1" if host in room.EVERY_INTERFACE else host, port), flush=True)
    for address in room.addresses(host):
        print("Phones on this network can open", room.url(address, port), flush=True)
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    cli.main(["run", str(SITE / "app.py"), *flags, "--logger.level=warning"], standalone_mode=False)
