"""The one exact search.

A *screen* narrows each query to candidates that surely include its k nearest and every tie with the k-th, and gives
their float64 distances. `Index` picks the screen that suits the data, and turns its candidates into `Neighbours`.
"""

from knn_core.search.index import Index

__all__ = ["Index"]
