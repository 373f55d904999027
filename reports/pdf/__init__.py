"""Studies as a PDF."""
