import numpy as np
import pandas as pd
import pytest

import lindley


@pytest.fixture(scope="session")
def trials() -> pd.DataFrame:
    """Balanced, so that under weak priors a difference of means is the posterior's too."""
    random = np.random.default_rng(1)
    subject, level = np.repeat(np.arange(8), 12), np.tile(np.arange(3), 32)
    y = random.normal(size=8)[subject] + level + random.normal(scale=0.5, size=96)
    condition = pd.Categorical.from_codes(level, pd.Index(["low", "mid", "high"]))
    return pd.DataFrame({"subject": subject + 1, "condition": condition, "y": y, "correct": y > 1})


@pytest.fixture(scope="session")
def fit(trials: pd.DataFrame) -> lindley.Fit:
    weak = [lindley.prior("normal(0, 50)", "Intercept"), lindley.prior("normal(0, 50)")]
    return lindley.fit("y ~ condition + (1 | subject)", trials, priors=weak, chains=2, draws=500)
