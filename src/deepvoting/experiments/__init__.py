"""Studies on one machine or many, the paper among them, and the search for preservation."""
