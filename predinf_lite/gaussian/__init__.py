"""The bottleneck for measurements with Gaussian statistics (chapters 10 and 11).

A source (data or a `LinearSystem`) gives `Covariances`, and these give everything else.
"""

from predinf_lite.gaussian.canonical import CanonicalCorrelations, cca
from predinf_lite.gaussian.curve import GaussianBottleneck, bottleneck, information_curve
from predinf_lite.gaussian.moments import Covariances, covariances, input_output
from predinf_lite.gaussian.reduction import ReducedSystem, reduced_system
from predinf_lite.gaussian.slow import SlowFeatures, slow_features
from predinf_lite.gaussian.systems import LinearSystem

__all__ = [
    "CanonicalCorrelations",
    "Covariances",
    "GaussianBottleneck",
    "LinearSystem",
    "ReducedSystem",
    "SlowFeatures",
    "bottleneck",
    "cca",
    "covariances",
    "information_curve",
    "input_output",
    "reduced_system",
    "slow_features",
]
