"""The graphical predictor. `mixlens app` starts it."""
