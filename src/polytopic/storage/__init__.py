"""Model files, folders of results, and the conversion of older formats."""
