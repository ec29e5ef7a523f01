import pickle
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import lindley
from lindley._program import Progress

# Four Monte Carlo errors of a mean or a median, for a contrast whose SD is 0.125, from 500 effective draws.
CONTRAST_ERROR = 4 * 1.25 * 0.125 / 500**0.5


def test_the_summary_has_the_observed_differences(fit: lindley.Fit, trials: pd.DataFrame) -> None:
    summary = fit.summary()
    assert summary.columns.to_list() == ["estimate", "sd", "lower", "upper", "rhat", "ess_bulk", "ess_tail"]
    means = trials.groupby("condition", observed=True)["y"].mean()
    expected = pytest.approx(means["high"] - means["low"], abs=CONTRAST_ERROR)
    assert summary.loc["b_conditionhigh", "estimate"] == expected
    assert fit.means("condition", reference="low")["estimate"][1] == expected
    draws = fit.draws(group_effects=True)
    assert fit.summary(0.5, group_effects=True)["lower"].to_dict() == pytest.approx(
        draws.quantile(0.25).to_dict()
    )
    assert not fit.failed and fit.problems.empty
    assert "Regression coefficients" in repr(fit)


def test_arviz_gets_every_group(fit: lindley.Fit, trials: pd.DataFrame) -> None:
    data = fit.to_arviz(posterior_predictive=True)
    posterior = data.posterior
    assert np.array_equal(posterior["sigma"][1], fit.draws()["sigma"].loc[1])
    effect = posterior["r_subject"].sel(subject="2", subject_effect="Intercept")
    assert np.array_equal(effect.values.ravel(), fit.draws(True)["r_subject[2,Intercept]"])
    z = (trials["y"][13] - (posterior["b_Intercept"] + posterior["b_conditionmid"] + effect)) / posterior[
        "sigma"
    ]
    density = -(z**2) / 2 - np.log(posterior["sigma"] * np.sqrt(2 * np.pi))
    assert np.allclose(data.log_likelihood["y"][:, :, 13], density)
    assert np.array_equal(data.observed_data["y"], trials["y"])
    assert data.posterior_predictive["y"].shape == (2, 500, 96)
    assert data.sample_stats["diverging"].dtype == bool
    arviz = pytest.importorskip("arviz")
    assert float(arviz.rhat(data)["sigma"]) == pytest.approx(fit.summary().loc["sigma", "rhat"])


def test_ordinal_draws_have_a_probability_for_each_category(trials: pd.DataFrame) -> None:
    fit = lindley.fit("condition ~ y", trials, "cumulative", chains=2)
    draws = fit.draws().iloc[[5, 1]]
    probabilities = fit.predict_draws("probability", {"y": [0, 1]}, draw_ids=[5, 1])
    assert probabilities.shape == (2, 2, 3)
    assert np.allclose(probabilities[:, 1, 0], 1 / (1 + np.exp(draws["b_y"] - draws["b_Intercept[1]"])))


def test_a_fit_pickles_saves_and_extends(fit: lindley.Fit, tmp_path: Path) -> None:
    again = pickle.loads(pickle.dumps(fit))
    assert again.draws().equals(fit.draws()) and again.summary().equals(fit.summary())
    fit.save(tmp_path / "it's a.fit")
    assert lindley.load(tmp_path / "it's a.fit").draws().equals(fit.draws())
    assert len(fit.extend(100).draws()) == 1200


def test_an_answer_has_its_tables_finding_and_figures(fit: lindley.Fit) -> None:
    answer = fit.means("condition", pairs=True, low=-np.inf, high=-0.1, figures=True)
    assert answer.tables["rope"]["decision"].to_list() == ["accepted"] * 3
    assert "practical equivalence" in answer.finding and answer.finding in repr(answer)
    assert answer.figures[0].svg in answer._repr_html_()
    assert pickle.loads(pickle.dumps(answer)).finding == answer.finding
    assert type(pd.concat([answer, answer.head(1)])) is pd.DataFrame


def test_rivals_go_by_their_keywords(fit: lindley.Fit, trials: pd.DataFrame) -> None:
    null = lindley.fit("y ~ 1 + (1 | subject)", trials)
    assert fit.compare(null, loo=True)["name"].to_list() == ["model 1", "model 2"]
    assert null.compare(full=fit, name="null", loo=True)["name"].to_list() == ["full", "null"]


def test_a_model_answers_from_its_prior(trials: pd.DataFrame) -> None:
    model = lindley.Model("y ~ condition", trials, priors=lindley.prior("normal(2, 1)"))
    assert model.hypothesis("conditionmid > 2")["probability"][0] == pytest.approx(0.5, abs=2 / 4000**0.5)
    assert model.priors()["class"].to_list() == ["Intercept", "b", "b", "sigma"]


def test_figures_and_the_report(fit: lindley.Fit, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    assert fit.plot("densities", variables=["sigma"])._repr_svg_().startswith("<svg")
    assert "densities" in fit.figure_names()
    fit.report("report.html", title="-- $HOME & more", unit={"y": "points"})
    assert "<title>-- $HOME &amp; more" in Path("report.html").read_text("utf-8")


def test_a_study_takes_a_fit_as_its_pilot(fit: lindley.Fit) -> None:
    keys: dict[str, Any] = {
        "design": {"participants": 8, "trials": 4, "within": {"condition": ["low", "mid", "high"]}},
        "truth": {"pilot": fit, "values": {"conditionhigh": 5}},
    }
    formula = "y ~ condition + (1 | subject)"
    questions = [{"ask": "power", "of": "conditionhigh"}]
    study = lindley.study(formula, questions=questions, replicates=3, figures=True, **keys)
    assert study["rate"][0] == 1 and len(study.tables["replicate_table"]) == 3 and study.figures
    data = lindley.simulate(formula, **keys)
    assert data["condition"].cat.categories.to_list() == ["low", "mid", "high"]
    assert data.attrs["truth"]["b_conditionhigh"] == 5


def test_trouble_is_raised_or_warned_of(fit: lindley.Fit, trials: pd.DataFrame, tmp_path: Path) -> None:
    with pytest.raises(lindley.BadInputError, match='^[^:]*no column "conditon"; did you mean'):
        lindley.fit("y ~ conditon", trials)
    with pytest.raises(lindley.BadInputError, match='did you mean "pairs"'):
        fit.means("condition", piars=True)
    with pytest.raises(lindley.WriteError):
        fit.report(tmp_path / "no folder" / "report.html")
    with pytest.warns(lindley.FailedFitWarning, match="failed its checks") as caught:
        failed = lindley.fit(
            "correct ~ (1 | subject)", trials, "bernoulli", warmup=0, draws=10, sampler={"max_treedepth": 1}
        )
    assert failed.failed and caught[0].filename == __file__
    with pytest.warns(lindley.FailedFitWarning):
        failed.summary()


def test_an_interrupt_during_progress_ends_the_program(
    trials: pd.DataFrame, monkeypatch: pytest.MonkeyPatch
) -> None:
    children = []

    class Recorded(subprocess.Popen[str]):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            children.append(self)

    def interrupt(self: Progress, text: str) -> None:
        raise KeyboardInterrupt(text)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    monkeypatch.setattr(Progress, "show", interrupt)
    with pytest.raises(KeyboardInterrupt, match="% Warming up"):
        lindley.fit("correct ~ (1 | subject)", trials, "bernoulli", warmup=10**8, draws=100, threads=1)
    assert children[0].returncode not in (None, 0)
