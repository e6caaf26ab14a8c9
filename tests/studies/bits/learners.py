"""Learners for `auditor bits`, named to it as a user's would be."""

import os
import sys
import warnings

import numpy as np


class Sign:
    """Sure that a negative number is `a`. Its columns are not in sorted order."""

    classes_ = ("b", "a")

    def fit(self, features, labels):
        pass

    def predict_proba(self, features):
        return np.eye(2)[(features[:, 0] < 0).astype(int)]


class Frequencies:
    """Blind to the features, and with no `classes_`."""

    def fit(self, features, labels):
        self.shares = np.unique(labels, return_counts=True)[1] / len(labels)

    def predict_proba(self, features):
        return [self.shares] * len(features)


class Spy(Frequencies):
    calls = []  # noqa: RUF012

    def fit(self, features, labels):
        assert not hasattr(self, "shares")
        self.calls.append((features, labels.tolist()))
        super().fit(features, labels)


class Loud(Sign):
    def fit(self, features, labels):
        print("epoch 1")
        os.write(1, b"from C\n")
        warnings.warn("did not converge", stacklevel=1)
        features[:] = 0


class NeedsTen(Sign):
    def fit(self, features, labels):
        if len(labels) < 10:
            raise ValueError("too few neighbours")


class Quits(Sign):
    def fit(self, features, labels):
        sys.exit("no licence")


class Renames(Sign):
    classes_ = (0, 1)


class Random(Sign):
    def predict_proba(self, features):
        return np.random.dirichlet([1, 1], len(features))


def _saying(row):
    return type("Fixed", (Sign,), {"predict_proba": lambda _, rows: [row] * len(rows)})


nan, negative, scores = _saying([np.nan, 1]), _saying([-1, 2]), _saying([0.9, 0.9])
infinite, flat = _saying([np.inf, 0]), _saying(0.5)
instance = Sign()


def shared():
    return instance


def words():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    return make_pipeline(CountVectorizer(), MultinomialNB())
