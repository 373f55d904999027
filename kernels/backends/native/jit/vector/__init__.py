"""Turning the code of one trial into code for a vector of trials, under masks."""
