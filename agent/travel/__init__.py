"""The values of the trade: money, searches, offers, profiles and watches."""
