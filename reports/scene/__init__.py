"""A table to scale, as plain shapes. `charts/scene.py` draws one with Matplotlib, and `svg.py` for a web page."""
