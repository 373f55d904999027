"""Simpler rolls with nearly the same odds, and small changes to a roll that meet goals."""
