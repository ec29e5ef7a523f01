"""Fast, exact hierarchical Bayesian models, fitted by the lindley program.

>>> fit = lindley.fit("rt ~ condition + (1 | subject)", trials, family="lognormal")
>>> fit.summary()
>>> fit.means("condition", pairs=True)
"""

from lindley._answer import Answer, Figure
from lindley._errors import BadInputError, FailedFitWarning, LindleyError, LindleyWarning, WriteError
from lindley._model import Fit, Model, fit, load, prior
from lindley._program import program
from lindley._study import simulate, study

__all__ = [
    "Answer",
    "BadInputError",
    "FailedFitWarning",
    "Figure",
    "Fit",
    "LindleyError",
    "LindleyWarning",
    "Model",
    "WriteError",
    "fit",
    "load",
    "prior",
    "program",
    "simulate",
    "study",
]
