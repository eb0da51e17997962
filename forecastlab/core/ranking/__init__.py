"""Ranking real forecasters, and telling their luck from their skill."""
