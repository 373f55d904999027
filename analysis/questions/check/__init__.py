"""Signs of a broken rule."""
