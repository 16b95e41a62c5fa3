"""DINOv2-small as an ONNX graph assembled from its published weights, so that it runs without PyTorch."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

SIDE, PATCH, WIDTH, HEADS, LAYERS = 224, 14, 384, 6, 12
MEAN, STD = np.array([0.485, 0.456, 0.406], np.float32), np.array([0.229, 0.224, 0.225], np.float32)


def open_network(weights: Path) -> onnxruntime.InferenceSession:
    """A session from `pixels` (1, 3, 224, 224) to the class token. A run takes one core: callers spread the photos."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(_Graph(load_file(weights)).build(), options, ["CPUExecutionProvider"])


def embed(network: onnxruntime.InferenceSession, picture: np.ndarray) -> np.ndarray:
    """The 384 numbers for one (224, 224, 3) uint8 RGB picture."""
    pixels = (picture.astype(np.float32) / 255 - MEAN) / STD
    return network.run(None, {"pixels": pixels.transpose(2, 0, 1)[None]})[0].ravel()


class _Graph:
    """Collects nodes. Each method returns the name of the tensor that it makes."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def build(self) -> bytes:
        tokens = self.tokens()
        for layer in range(LAYERS):
            tokens = self.block(tokens, f"encoder.layer.{layer}", class_token_only=layer == LAYERS - 1)
        output = helper.make_tensor_value_info(self.norm(tokens, "layernorm"), TensorProto.FLOAT, [1, WIDTH])
        pixels = helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [1, 3, SIDE, SIDE])
        graph = helper.make_graph(self.nodes, "dinov2-small", [pixels], [output], self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9).SerializeToString()

    def op(self, kind: str, *inputs: str | np.ndarray | list[int], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                array = np.array(value, np.int64) if isinstance(value, list) else value
                value = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(array, value))
            names.append(value)
        self.nodes.append(helper.make_node(kind, names, [f"tensor{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def linear(self, x: str, name: str, scale: np.ndarray | float = 1.0) -> str:
        weight, bias = self.parameters(name)
        return self.op("Gemm", x, weight.T * scale, bias * scale)

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self.parameters(name), epsilon=1e-6)

    def tokens(self) -> str:
        """The class token, then one token a patch. The positions were learned on a 37 x 37 grid and are resampled."""
        positions = self.weights["embeddings.position_embeddings"][0]
        planes = positions[1:].T.reshape(WIDTH, 37, 37)
        grid = np.stack([cv2.resize(plane, (SIDE // PATCH,) * 2, interpolation=cv2.INTER_CUBIC) for plane in planes])
        x = self.op("Conv", "pixels", *self.parameters("embeddings.patch_embeddings.projection"), strides=[PATCH] * 2)
        x = self.op("Transpose", self.op("Reshape", self.op("Add", x, grid), [WIDTH, -1]))
        return self.op("Concat", self.weights["embeddings.cls_token"][0] + positions[:1], x, axis=0)

    def block(self, x: str, name: str, *, class_token_only: bool) -> str:
        def heads(tokens: str, part: str, order: list[int], scale: float = 1.0) -> str:
            projected = self.linear(tokens, f"{name}.attention.attention.{part}", scale)
            return self.op("Transpose", self.op("Reshape", projected, [-1, HEADS, WIDTH // HEADS]), perm=order)

        askers = normed = self.norm(x, f"{name}.norm1")
        if class_token_only:
            x, askers = self.op("Slice", x, [0], [1]), self.op("Slice", normed, [0], [1])
        queries = heads(askers, "query", [1, 0, 2], (WIDTH // HEADS) ** -0.5)
        attention = self.op("Softmax", self.op("MatMul", queries, heads(normed, "key", [1, 2, 0])))
        mixed = self.op("Transpose", self.op("MatMul", attention, heads(normed, "value", [1, 0, 2])), perm=[1, 0, 2])
        mixed = self.op("Reshape", mixed, [-1, WIDTH])
        first, second = (self.weights[f"{name}.layer_scale{n}.lambda1"] for n in (1, 2))
        x = self.op("Add", x, self.linear(mixed, f"{name}.attention.output.dense", first))
        hidden = self.op("Gelu", self.linear(self.norm(x, f"{name}.norm2"), f"{name}.mlp.fc1"))
        return self.op("Add", x, self.linear(hidden, f"{name}.mlp.fc2", second))
