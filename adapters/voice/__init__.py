"""Voice notes, transcribed on this machine."""
