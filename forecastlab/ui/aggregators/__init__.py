"""The Aggregator Playground: a file a view, and the controls they share."""
