"""One file a family of methods. `base` says what they all are."""
