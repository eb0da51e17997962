"""A result in, a Plotly figure out. No statistics here."""
