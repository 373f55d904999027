"""Every weapon against every target: what each does, what it does for its points, and what it should cost."""
