"""Every speed target beside its peer, in one run: `uv run --group bench -m benchmarks`. It takes about 25 minutes."""

import subprocess
import sys

for arguments in (["search"], ["pets", "--only", "fitting", "recipe"], ["dashboard"]):
    subprocess.run([sys.executable, "-m", f"benchmarks.{arguments[0]}", *arguments[1:]], check=True)
