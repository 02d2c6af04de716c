"""What a user is told along the way: progress, notes and warnings, with options named as they were typed."""
