"""Photos: the picture reader, and the encoders that turn a photo into a vector."""
