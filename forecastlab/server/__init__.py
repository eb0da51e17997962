"""Hosting's plumbing: memory, turns, caches, compression, and every use of Streamlit's private parts."""
