"""Lessons, question packs, rooms and their store."""
