"""Rebuild the embeddings that the tests hold our DINOv2 graph to. Needs torch and transformers; the product doesn't."""

import argparse
from pathlib import Path

import numpy as np
import torch
from transformers import AutoImageProcessor, AutoModel

from knn_core.photos.form import stretch
from knn_core.photos.pretrained import REPOSITORY, REVISION
from knn_core.photos.reading import read_picture

NAMES = ("Abyssinian_1.jpg", "beagle_1.jpg", "pug_1.jpg")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=Path, default=Path("../shared/data/oxford-pets/images"))
    folder = parser.parse_args().images
    prepare = AutoImageProcessor.from_pretrained(REPOSITORY, revision=REVISION, do_resize=False, do_center_crop=False)
    pixels = prepare([stretch(read_picture(folder / name), 224) for name in NAMES], return_tensors="pt")
    with torch.no_grad():
        vectors = AutoModel.from_pretrained(REPOSITORY, revision=REVISION)(**pixels).pooler_output.numpy()
    np.savez(Path(__file__).parents[1] / "tests/photos/dinov2_reference.npz", names=NAMES, vectors=vectors)


if __name__ == "__main__":
    main()
