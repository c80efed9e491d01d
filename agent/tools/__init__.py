"""What each call does to a conversation."""
