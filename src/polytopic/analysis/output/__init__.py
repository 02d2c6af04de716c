"""Tables, figures and the content of the report."""
