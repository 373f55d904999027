"""The board to scale: terrain, figures, the template, and where the shot lands."""
