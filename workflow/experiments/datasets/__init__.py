"""One function for each corpus: settings and downloaded files in, a `Corpus` out."""
