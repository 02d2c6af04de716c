"""What users call: `fit_topics`, `open_analysis`, and the methods of `TopicAnalysis`."""
