"""Do not edit: written by examples/cli/write_catalogue.py."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lindley._answer import Answer
from lindley._asking import Asking
from lindley._table_file import Data

if TYPE_CHECKING:
    from lindley._model import Fit


class Questions(Asking):
    """A method for each of the program's questions. Defaults are in parentheses."""

    def predict(
        self,
        *,
        outcome: str | None = None,
        resp: str | None = None,
        at: Mapping[str, Any] | None = None,
        per_trial: bool = False,
        data: Data | None = None,
        allow_new_levels: bool = False,
        target: str | None = None,
        target_of: Mapping[str, Any] | None = None,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Predict for the fitted rows, new rows or a grid.

        Args:
            outcome: mean, median, observation, link, probability, level(0.75), a parameter, or an expression
                in them (mean)
            resp: The response, in a model of several
            at: Values of a covariate, or levels of a factor
            per_trial: Proportions, not counts
            data: New rows, in place of the fitted ones
            allow_new_levels: Draw effects afresh for ids that were not fitted
            target: typical, these, population or new
            target_of: Another target for one grouping
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("predict", locals())

    def means(
        self,
        by: str | Sequence[str] | None = None,
        *,
        slope: str | None = None,
        outcome: str | None = None,
        resp: str | None = None,
        at: Mapping[str, Any] | None = None,
        weights: str | None = None,
        target: str | None = None,
        target_of: Mapping[str, Any] | None = None,
        pairs: bool = False,
        contrast: str | None = None,
        reference: str | None = None,
        custom: Mapping[str, Any] | None = None,
        within: str | Sequence[str] | None = None,
        interaction: bool = False,
        reverse: bool = False,
        ratio: bool = False,
        equal_tailed: bool = False,
        hypothesis: str | Sequence[str] | None = None,
        low: float | None = None,
        high: float | None = None,
        percent: float | None = None,
        cohens_d: float | None = None,
        sd: float | None = None,
        sd_within: str | None = None,
        measurement_error: float | None = None,
        multiple: float | None = None,
        log_response: bool = False,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Marginal means and slopes over a grid, and their contrasts.

        Args:
            by: A mean for each combination of these
            slope: Slopes in this, not means
            outcome: mean, median, observation, link, probability, level(0.75), a parameter, or an expression
                in them (link)
            resp: The response, in a model of several
            at: Values of a covariate, or levels of a factor
            weights: Of the other factors' levels: equal or proportional (equal)
            target: typical, these, population or new
            target_of: Another target for one grouping
            pairs: All pairwise contrasts
            contrast: pairwise, reference or consecutive
            reference: Contrasts against this level
            custom: A contrast with these weights
            within: Simple effects: contrasts within each level of these
            interaction: Contrasts of contrasts
            reverse: Turn each contrast round
            ratio: Ratios, not differences
            equal_tailed: Equal-tailed intervals, not HDIs
            hypothesis: Claims about the results, by their names: "`B - A` > 0"
            low: The ROPE's lower bound, or -inf
            high: The ROPE's upper bound, or inf
            percent: Or a ROPE of this percentage either way, for effects on a log scale
            cohens_d: Or a ROPE of this many SDs either way
            sd: The SD for Cohen's d
            sd_within: Or the response's SD, pooled within this factor's levels
            measurement_error: Or a ROPE of a multiple of this error either way
            multiple: That multiple (1.5)
            log_response: The response column holds logarithms
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("means", locals())

    def averages(
        self,
        variables: str | Sequence[str] | None = None,
        *,
        comparison: str | None = None,
        step: float | None = None,
        slope: str | None = None,
        by: str | Sequence[str] | None = None,
        outcome: str | None = None,
        resp: str | None = None,
        at: Mapping[str, Any] | None = None,
        data: Data | None = None,
        allow_new_levels: bool = False,
        target: str | None = None,
        target_of: Mapping[str, Any] | None = None,
        pairs: bool = False,
        contrast: str | None = None,
        reference: str | None = None,
        custom: Mapping[str, Any] | None = None,
        within: str | Sequence[str] | None = None,
        interaction: bool = False,
        reverse: bool = False,
        ratio: bool = False,
        equal_tailed: bool = False,
        hypothesis: str | Sequence[str] | None = None,
        low: float | None = None,
        high: float | None = None,
        percent: float | None = None,
        cohens_d: float | None = None,
        sd: float | None = None,
        sd_within: str | None = None,
        measurement_error: float | None = None,
        multiple: float | None = None,
        log_response: bool = False,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Average predictions, comparisons and slopes over the sample.

        Args:
            variables: Set all rows to each combination of these in turn
            comparison: Or the average effect of changing this
            step: By which a comparison raises a covariate (1)
            slope: Or the average slope in this
            by: Average within the rows that have each level of these
            outcome: mean, median, observation, link, probability, level(0.75), a parameter, or an expression
                in them (mean)
            resp: The response, in a model of several
            at: Values of a covariate, or levels of a factor
            data: New rows, in place of the fitted ones
            allow_new_levels: Draw effects afresh for ids that were not fitted
            target: typical, these, population or new
            target_of: Another target for one grouping
            pairs: All pairwise contrasts
            contrast: pairwise, reference or consecutive
            reference: Contrasts against this level
            custom: A contrast with these weights
            within: Simple effects: contrasts within each level of these
            interaction: Contrasts of contrasts
            reverse: Turn each contrast round
            ratio: Ratios, not differences
            equal_tailed: Equal-tailed intervals, not HDIs
            hypothesis: Claims about the results, by their names: "`B - A` > 0"
            low: The ROPE's lower bound, or -inf
            high: The ROPE's upper bound, or inf
            percent: Or a ROPE of this percentage either way, for effects on a log scale
            cohens_d: Or a ROPE of this many SDs either way
            sd: The SD for Cohen's d
            sd_within: Or the response's SD, pooled within this factor's levels
            measurement_error: Or a ROPE of a multiple of this error either way
            multiple: That multiple (1.5)
            log_response: The response column holds logarithms
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("averages", locals())

    def effects(
        self,
        effects: str | Sequence[str] | None = None,
        *,
        grouping: str | None = None,
        totals: bool = False,
        new: bool = False,
        shrinkage: bool = False,
        resp: str | None = None,
        equal_tailed: bool = False,
        hypothesis: str | Sequence[str] | None = None,
        low: float | None = None,
        high: float | None = None,
        percent: float | None = None,
        cohens_d: float | None = None,
        sd: float | None = None,
        sd_within: str | None = None,
        measurement_error: float | None = None,
        multiple: float | None = None,
        log_response: bool = False,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Each participant's effects, their shrinkage, and those of a new participant.

        Args:
            effects: Intercept, conditionB, ... (all)
            grouping: Whose effects (the first grouping)
            totals: Add the coefficients to the deviations
            new: The total effects of a level yet to be seen
            shrinkage: Against the estimates without pooling
            resp: The response, in a model of several (all)
            equal_tailed: Equal-tailed intervals, not HDIs
            hypothesis: Claims about the results, by their names: "`B - A` > 0"
            low: The ROPE's lower bound, or -inf
            high: The ROPE's upper bound, or inf
            percent: Or a ROPE of this percentage either way, for effects on a log scale
            cohens_d: Or a ROPE of this many SDs either way
            sd: The SD for Cohen's d
            sd_within: Or the response's SD, pooled within this factor's levels
            measurement_error: Or a ROPE of a multiple of this error either way
            multiple: That multiple (1.5)
            log_response: The response column holds logarithms
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("effects", locals())

    def psychometric(
        self,
        by: str | Sequence[str] | None = None,
        *,
        proportions: Sequence[float] | None = None,
        participants: bool = False,
        grouping: str | None = None,
        equal_tailed: bool = False,
        at: Mapping[str, Any] | None = None,
        resp: str | None = None,
        target: str | None = None,
        target_of: Mapping[str, Any] | None = None,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Thresholds, JNDs, slopes, lapse rates and levels on their natural scales.

        Args:
            by: For each combination of these (every factor)
            proportions: Also the stimuli at which the curve reaches these
            participants: Also for each participant
            grouping: Of the participants (the first)
            equal_tailed: Equal-tailed intervals, not HDIs
            at: Values of a covariate, or levels of a factor
            resp: The response, in a model of several
            target: typical, these, population or new
            target_of: Another target for one grouping
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("psychometric", locals())

    def membership(
        self,
        *,
        resp: str | None = None,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Each row's probability of coming from each component of a mixture.

        Args:
            resp: The response, in a model of several
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("membership", locals())

    def states(
        self,
        states: str | Sequence[str] | None = None,
        *,
        resp: str | None = None,
        target: str | None = None,
        target_of: Mapping[str, Any] | None = None,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """The states of a learning model before each trial.

        Args:
            states: States, or expressions in them (each state)
            resp: The response, in a model of several
            target: typical, these, population or new
            target_of: Another target for one grouping
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("states", locals())

    def forest(
        self,
        *,
        resp: str | None = None,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """The true effect of each study in a meta-analysis, the pooled effect, and that of a new study.

        Args:
            resp: The response, in a model of several
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("forest", locals())

    def hypothesis(
        self,
        claims: str | Sequence[str] | None = None,
        *,
        derive: Mapping[str, Any] | None = None,
        hdi: bool = False,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """The probabilities of claims, and derived quantities.

        Args:
            claims: Such as "a > 0", "a = b" or "a > b > 0"
            derive: A quantity to summarise, which claims may use
            hdi: HDIs, not equal-tailed intervals
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("hypothesis", locals())

    def rope(
        self,
        effect: str | None = None,
        *,
        low: float | None = None,
        high: float | None = None,
        percent: float | None = None,
        cohens_d: float | None = None,
        sd: float | None = None,
        sd_within: str | None = None,
        measurement_error: float | None = None,
        multiple: float | None = None,
        log_response: bool = False,
        parameter: str | None = None,
        resp: str | None = None,
        min_ess: float | None = None,
        desired_width: float | None = None,
        current_size: float | None = None,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Judge effects against a region of practical equivalence.

        Args:
            effect: A variable or an expression (every coefficient)
            low: The ROPE's lower bound, or -inf
            high: The ROPE's upper bound, or inf
            percent: Or a ROPE of this percentage either way, for effects on a log scale
            cohens_d: Or a ROPE of this many SDs either way
            sd: The SD for Cohen's d
            sd_within: Or the response's SD, pooled within this factor's levels
            measurement_error: Or a ROPE of a multiple of this error either way
            multiple: That multiple (1.5)
            log_response: The response column holds logarithms
            parameter: Only the coefficients of this parameter
            resp: The response, in a model of several (all)
            min_ess: For the check of the ESS (1000)
            desired_width: Also the sample size for an HDI of this width
            current_size: The present size (the first grouping's levels)
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("rope", locals())

    def decide(
        self,
        effect: str | None = None,
        *,
        actions: Mapping[str, Any] | None = None,
        constants: Mapping[str, Any] | None = None,
        low: float | None = None,
        high: float | None = None,
        percent: float | None = None,
        cohens_d: float | None = None,
        sd: float | None = None,
        sd_within: str | None = None,
        measurement_error: float | None = None,
        multiple: float | None = None,
        log_response: bool = False,
        resp: str | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Choose among actions by their expected utility.

        Args:
            effect: The effect, which utilities call x
            actions: Actions, in place of the three that a ROPE gives
            constants: Of those three: error_cost, undecided_cost, ...
            low: The ROPE's lower bound, or -inf
            high: The ROPE's upper bound, or inf
            percent: Or a ROPE of this percentage either way, for effects on a log scale
            cohens_d: Or a ROPE of this many SDs either way
            sd: The SD for Cohen's d
            sd_within: Or the response's SD, pooled within this factor's levels
            measurement_error: Or a ROPE of a multiple of this error either way
            multiple: That multiple (1.5)
            log_response: The response column holds logarithms
            resp: The response, in a model of several (all)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("decide", locals())

    def check(
        self,
        statistics: str | Sequence[str] | None = None,
        *,
        scale_ends: bool = False,
        outside: Sequence[float] | None = None,
        quantiles: Sequence[float] | None = None,
        by: str | Sequence[str] | None = None,
        binned: str | None = None,
        bins: float | None = None,
        participants: bool = False,
        grouping: str | None = None,
        draws: float | None = None,
        outcome: str | None = None,
        resp: str | None = None,
        target: str | None = None,
        target_of: Mapping[str, Any] | None = None,
        level: float | None = None,
        prior: bool = False,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Posterior predictive checks of a fit, or the prior predictions of an analysis file.

        Args:
            statistics: mean, sd, median, min, max, quantile(0.9), proportion, or "mean(y < 200)"
            scale_ends: The shares at the two ends of the scale
            outside: The share outside this range
            quantiles: Of each decision's times (0.1, 0.3, 0.5, 0.7, 0.9)
            by: For each combination of these
            binned: For bins of this
            bins: Their number (10)
            participants: For each participant
            grouping: Of the participants (the first)
            draws: Data sets to simulate (one for each draw)
            outcome: mean, median, observation, link, probability, level(0.75), a parameter, or an expression
                in them (observation)
            resp: The response, in a model of several (each)
            target: typical, these, population or new
            target_of: Another target for one grouping
            level: The probability of the intervals (0.95)
            prior: Ask the prior, not the posterior
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("check", locals())

    def evidence(
        self,
        *,
        terms: bool = False,
        inclusion: bool = False,
        priors: str | None = None,
        scales: Mapping[str, Any] | None = None,
        test: str | None = None,
        value: float | None = None,
        density: str | None = None,
        order: str | None = None,
        for_every: str | None = None,
        drop: str | Sequence[str] | None = None,
        keep_variation: bool = False,
        only_variation: bool = False,
        drop_group: str | None = None,
        drop_parameter: str | None = None,
        drop_resp: str | None = None,
        repeats: float | None = None,
        target_mcse: float | None = None,
        method: str | None = None,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """The marginal likelihood, or Bayes factors for terms, a value or an order.

        Args:
            terms: A table of Bayes factors, with a row for each term
            inclusion: Also their inclusion Bayes factors
            priors: Standardised ones for that table: JASP, BayesFactor, wide or ultrawide
            scales: Or their scales, for fixed, random and covariates
            test: Savage-Dickey for a term, an SD, a correlation, "a = b" or "a & b"
            value: The value that is tested (0)
            density: conditional or evidence_ratio (automatic)
            order: The Bayes factor for "a > b > 0"
            for_every: The order must hold at each of its levels
            drop: The Bayes factor against the model without these terms
            keep_variation: Keep their variation between groups, as R's update does
            only_variation: Drop only that variation
            drop_group: Drop the variation only in this grouping
            drop_parameter: Drop from this parameter's formula (the main one)
            drop_resp: Drop from this response's formula (each that has the term)
            repeats: Also fit afresh this often, to see the spread
            target_mcse: Work on until the Monte Carlo error is this small
            method: warp3, normal or importance (automatic)
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("evidence", locals())

    def compare(
        self,
        *rivals: Fit,
        models: Mapping[str, Any] | Sequence[Any] | None = None,
        name: str | None = None,
        prior_odds: Sequence[float] | None = None,
        reference: str | None = None,
        loo: bool = False,
        group: str | None = None,
        resp: str | None = None,
        refits: float | None = None,
        target_mcse: float | None = None,
        method: str | None = None,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """Compare models by Bayes factors and probabilities, or by cross-validation.

        Args:
            models: Variants to fit: {"null": {"drop": "x"}}
            name: Of the first model
            prior_odds: A weight for each model (equal)
            reference: Bayes factors are against this model (the best)
            loo: Compare by cross-validation instead
            group: Leave out its levels, not rows or sequences
            resp: The response, in a model of several (all)
            refits: At most this many, where Pareto k is too high (100)
            target_mcse: Work on until the Monte Carlo error is this small
            method: warp3, normal or importance (automatic)
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("compare", locals())

    def loo(
        self,
        *,
        group: str | None = None,
        resp: str | None = None,
        refits: float | None = None,
        pointwise: bool = False,
        r_squared: bool = False,
        level: float | None = None,
        target: str | None = None,
        target_of: Mapping[str, Any] | None = None,
        **others: Any,
    ) -> Answer:
        """Cross-validate by leaving out each row or participant, and R-squared.

        Args:
            group: Leave out its levels, not rows or sequences
            resp: The response, in a model of several (all)
            refits: At most this many, where Pareto k is too high (100)
            pointwise: Also a line for each
            r_squared: Also Bayesian R-squared
            level: The probability of its interval (0.95)
            target: typical, these, population or new
            target_of: Another target for one grouping
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("loo", locals())

    def sensitivity(
        self,
        estimates: str | Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        try_: str | Sequence[str] | None = None,
        class_: str | None = None,
        coef: str | None = None,
        group: str | None = None,
        dpar: str | None = None,
        nlpar: str | None = None,
        resp: str | None = None,
        lb: float | None = None,
        ub: float | None = None,
        on: str | None = None,
        scenarios: Mapping[str, Any] | Sequence[Any] | None = None,
        grid: Mapping[str, Any] | Sequence[Any] | None = None,
        test: str | Sequence[str] | None = None,
        log_ml: bool = False,
        level: float | None = None,
        drop: str | Sequence[str] | None = None,
        keep_variation: bool = False,
        only_variation: bool = False,
        drop_group: str | None = None,
        drop_parameter: str | None = None,
        drop_resp: str | None = None,
        low: float | None = None,
        high: float | None = None,
        percent: float | None = None,
        cohens_d: float | None = None,
        sd: float | None = None,
        sd_within: str | None = None,
        measurement_error: float | None = None,
        multiple: float | None = None,
        log_response: bool = False,
        target_mcse: float | None = None,
        method: str | None = None,
        seed: float | None = None,
        **others: Any,
    ) -> Answer:
        """How much the priors matter: by power-scaling, or by refits under others.

        Args:
            estimates: Variables or expressions to follow
            threshold: Of power-scaling (0.05)
            try_: Refit with each of these as the prior of ...
            class_: ... this class (b),
            coef: ... coefficient,
            group: ... grouping,
            dpar: ... parameter of the family,
            nlpar: ... parameter of the curve,
            resp: ... or response
            lb: Their lower bound
            ub: Their upper bound
            on: They are on the sd or the variance (sd)
            scenarios: Refit with each of {"name": [PRIOR, ...], ...}
            grid: Refit with one prior from each of [[PRIOR, ...], ...]
            test: Savage-Dickey for each refit
            log_ml: The marginal likelihood of each refit
            level: The probability of the intervals (0.95)
            drop: The Bayes factor against the model without these terms
            keep_variation: Keep their variation between groups, as R's update does
            only_variation: Drop only that variation
            drop_group: Drop the variation only in this grouping
            drop_parameter: Drop from this parameter's formula (the main one)
            drop_resp: Drop from this response's formula (each that has the term)
            low: The ROPE's lower bound, or -inf
            high: The ROPE's upper bound, or inf
            percent: Or a ROPE of this percentage either way, for effects on a log scale
            cohens_d: Or a ROPE of this many SDs either way
            sd: The SD for Cohen's d
            sd_within: Or the response's SD, pooled within this factor's levels
            measurement_error: Or a ROPE of a multiple of this error either way
            multiple: That multiple (1.5)
            log_response: The response column holds logarithms
            target_mcse: Work on until the Monte Carlo error is this small
            method: warp3, normal or importance (automatic)
            seed: The seed of whatever is simulated (1)
            others: Further fits or keys, as for `ask`
        """
        return self._ask_from("sensitivity", locals())
