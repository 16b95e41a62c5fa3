"""kNN in two dimensions: simulated points, decision regions, neighbourhoods and experiments."""
