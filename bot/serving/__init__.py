"""The way of a message through `farebird serve`: gateway, inbox, worker, outbox, courier."""
