"""Each target as a ratio to a peer or a stated baseline, measured in the same run."""
