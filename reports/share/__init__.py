"""A study as one web page."""
