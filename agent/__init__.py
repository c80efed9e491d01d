"""The core: it understands a message, acts on it and words the reply, with no I/O of its own."""
