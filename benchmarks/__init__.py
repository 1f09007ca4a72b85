"""Speed against the peers, and the accuracy of learned rules. Run with `make bench`."""
