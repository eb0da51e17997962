"""The views of the Subjective Score Explorer."""
