"""Ratings' dates, as the models that use them see them."""

import numpy as np

from mfplay.arrays import Floats, Ints, totals

DAY = 86_400.0
BINS = 30
_DRIFT_POWER = 0.4


class Calendar:
    """Each user's mean date, and 30 equal bins over the training dates.

    Nothing is extrapolated. A date outside a user's training dates counts as their nearest one,
    and a date outside all the bins falls in the nearest bin.
    """

    def __init__(self, user: Ints, time: Floats, n_users: int) -> None:
        self.start, self.end = float(time.min()), float(time.max())
        counts = np.bincount(user, minlength=n_users)
        self.mean = self.start + totals(user, time - self.start, n_users) / counts.clip(1)
        self.first, self.last = self.mean.copy(), self.mean.copy()
        np.minimum.at(self.first, user, time)
        np.maximum.at(self.last, user, time)

    def dev(self, user: Ints, time: Floats) -> Floats:
        """dev_u(t) = sign(t − t_u)·|t − t_u|^0.4, in days."""
        days = (time.clip(self.first[user], self.last[user]) - self.mean[user]) / DAY
        return np.asarray(np.copysign(np.abs(days) ** _DRIFT_POWER, days), np.float64)

    def bin(self, time: Floats) -> Ints:
        span = self.end - self.start
        share = (time - self.start) / span if span else np.ones(len(time))  # one day is the last
        return (share * BINS).clip(0, BINS - 1).astype(np.intp)
