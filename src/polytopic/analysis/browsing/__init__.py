"""Read the documents behind the topics: their texts, lists of them, and one whole."""
