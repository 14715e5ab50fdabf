"""Each kind of workload, as something that can be run under any balancing and seed."""
