"""Reads lists of differences as JSON, and prints what scipy makes of each."""

import json
import sys

import numpy as np
from scipy import stats


def analyse(differences):
    flips = stats.permutation_test((differences,), np.mean, permutation_type="samples", n_resamples=np.inf)
    padded = stats.ttest_1samp([*differences, 1, -1], 0)
    return {"p": flips.pvalue, "paddedP": padded.pvalue, "interval": np.clip(padded.confidence_interval(), -1, 1).tolist()}


vectors, signs = json.load(sys.stdin)
json.dump([[analyse(each) for each in vectors], [stats.binomtest(up, up + down).pvalue for up, down in signs]], sys.stdout)
