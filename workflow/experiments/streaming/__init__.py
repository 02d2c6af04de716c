"""The runs behind the `streaming` target."""
