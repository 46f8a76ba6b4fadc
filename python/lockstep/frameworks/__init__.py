"""Each module here has a function `adapt`, which runs just before its framework is imported."""
