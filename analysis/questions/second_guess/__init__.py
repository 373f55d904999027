"""Whether a verdict survives our guesses: the comparison again, with rival values for the assumed numbers."""
