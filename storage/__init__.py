"""Conversations, profiles and watches in a SQL database."""
