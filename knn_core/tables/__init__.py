"""Tables: reading them, and turning their rows into vectors."""
