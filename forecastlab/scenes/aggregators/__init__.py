"""The views of the Aggregator Playground."""
