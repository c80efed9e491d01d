"""What Farebird knows without asking anyone: airports, places, airlines and aircraft."""
