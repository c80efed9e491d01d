"""Sources of stays, restaurants, sights and roads."""
