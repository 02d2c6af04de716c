"""What follows from a `State`: words, labels, examples, trends and themes."""
