"""Photos: the picture reader, and the encoders that turn a photo into a vector."""

import os

# ONNX Runtime would report to its maker from the moment it is imported, and the hub's client with each download.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
