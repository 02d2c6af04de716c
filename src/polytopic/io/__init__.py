"""Files, data frames and lists to batches of documents, with a module for each format; and tables back to files."""
