"""Max-min fair sharing."""

import numpy as np

from planner.arrays import Floats, Ints

NO_HOP = -1
_TOLERANCE = 1e-9


def max_min_rates(paths: Ints, capacity: Floats) -> Floats:
    """Each flow's rate when none can gain except at the cost of one that is no faster.

    `paths` has a row for each flow: the resources that it crosses, padded with NO_HOP.

    >>> max_min_rates(np.array([[0, NO_HOP], [0, 1], [1, NO_HOP]]), np.array([10.0, 4.0])).tolist()
    [8.0, 2.0, 2.0]
    """
    # Padding indexes the last resource, so add one that never limits anything.
    left = np.append(capacity, np.inf)
    paths = np.where(paths == NO_HOP, len(capacity), paths)
    rates = np.zeros(len(paths))
    rising = np.arange(len(paths))
    while len(rising):
        hops = paths[rising]
        users = np.bincount(hops.ravel(), minlength=len(left))
        offers = (left / np.maximum(users, 1))[hops]
        rate = offers.min(axis=1)
        # A resource is a bottleneck if none of its users is held lower elsewhere. Settling all
        # such resources at once takes a few rounds, where one at a time would take thousands.
        has_slack = np.zeros(len(left), dtype=np.bool_)
        has_slack[hops[offers > rate[:, None] * (1 + _TOLERANCE)]] = True
        settled = (~has_slack[hops]).any(axis=1)
        rates[rising[settled]] = rate[settled]
        taken = np.repeat(rate[settled], hops.shape[1])
        left -= np.bincount(hops[settled].ravel(), taken, minlength=len(left))
        rising = rising[~settled]
    return rates
