"""The topic estimators, one to a file."""
