"""From tables as people keep them to ratings, features, pairs and lists of ids."""
