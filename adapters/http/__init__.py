"""What every call to an outside service shares: deadline, size limit, retries, pace, budget and cache."""
