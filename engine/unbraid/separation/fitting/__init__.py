"""The stages and the passes over the data by which ICA is fitted."""
