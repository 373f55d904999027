"""Dice notation as people type it, such as 4D6 <= 14, 2d20kh1 + bonus or 3+."""
