"""Plans a whole trip with Z3, checks the plan, and repairs the trips that have none."""
