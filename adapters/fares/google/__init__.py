"""Real fares, read from the Google Flights results page."""
