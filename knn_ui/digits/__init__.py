"""The Digits page's own inputs, pictures and tabs."""
