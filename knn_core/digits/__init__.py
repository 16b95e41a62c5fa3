"""Handwritten digits: the book's text bitmaps, pictures turned into bitmaps, and the encoders for them."""
