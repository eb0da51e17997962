"""What the quiz and a room's reveal show."""
