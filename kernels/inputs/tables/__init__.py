"""Reads tables as people save them: from CSV, xlsx, pasted text or Python data."""
