"""A forecast table in, findings out: the leaderboard, comparisons, luck or skill, and the four answers."""
