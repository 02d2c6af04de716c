"""Check the topics against people's codes of a random sample of the documents."""
