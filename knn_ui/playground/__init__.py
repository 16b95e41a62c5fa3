"""The Playground's views: one module for each tab, over the shared `sheet` of points."""
