"""The version that results record."""

VERSION = "0.2.0"
