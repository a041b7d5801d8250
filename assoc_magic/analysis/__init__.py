"""One run: its cache, its support, and what is drawn from its rules."""
