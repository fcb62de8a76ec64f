"""Finding a network's coordinates in the S¹ model. `fitting.embed` runs the stages in order."""
