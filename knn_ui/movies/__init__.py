"""The Movies page's own plot, arithmetic and table."""
