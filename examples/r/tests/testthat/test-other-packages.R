skip_if_not(has_program, "the program is not installed")

slope <- as.matrix(fit)[, "b_conditionmid"]
binary <- lindley(correct ~ age + factor(repeats) + (1 | subject), trials, bernoulli(), chains = 2)
logits <- as.matrix(binary)

test_that("posterior, loo and bayesplot take a fit", {
  skip_if_not_installed("bayesplot")
  skip_if_not_installed("loo")
  expect_equal(as_draws_df(fit)$b_conditionmid, slope)
  expect_equal(posterior::rhat(as.array(fit)[, , "sigma"]), bayesplot::rhat(fit)[["sigma"]])
  expect_equal(posterior::variables(posterior::as_draws_matrix(fit, variable = "sigma")), "sigma")

  # The program integrates out what it can, so the two differ by the Monte Carlo error of plain importance sampling.
  theirs <- loo::loo(log_lik(fit))$pointwise
  expect_near((loo(fit)$pointwise[, "elpd_loo"] - theirs[, "elpd_loo"]) / theirs[, "mcse_elpd_loo"], 0, 4 * sqrt(2))
  null <- update(fit, . ~ . - condition)
  expect_equal(rownames(loo::loo_compare(loo(null), loo(fit))), c("fit", "null"))

  check <- pp_check(fit, ndraws = 3)$data
  expect_equal(check$value[check$is_y], trials$y)
  expect_s3_class(pp_check(fit, "stat_grouped", group = "condition", stat = "sd"), "ggplot")
  expect_equal(bayesplot::mcmc_intervals_data(fit, "b_conditionmid")$m, median(slope))
  expect_equal(sum(bayesplot::nuts_params(fit, "divergent__")$Value), 0)
})

test_that("emmeans gets the draws of each cell, and the link", {
  skip_if_not_installed("emmeans")
  contrasts <- emmeans::contrast(emmeans::emmeans(fit, ~condition), "trt.vs.ctrl")
  expect_equal(summary(contrasts)$estimate[1], median(slope))
  cells <- summary(emmeans::emmeans(binary, ~repeats, at = list(age = 1), type = "response"))
  second <- rowSums(logits[, c("b_Intercept", "b_age", "b_factor(repeats)2")])
  expect_equal(cells$prob[2], median(plogis(second)))
  expect_equal(summary(emmeans::emtrends(binary, ~1, "age"))$age.trend, median(logits[, "b_age"]))

  logged <- lindley(log(y + 10) ~ condition, trials, chains = 2)
  geometric <- exp(tapply(log(trials$y + 10), trials$condition, mean)) - 10
  expect_near(summary(emmeans::emmeans(logged, ~condition, type = "response"))$response, geometric, 0.1)
})

test_that("marginaleffects gets the draws of each row", {
  skip_if_not_installed("marginaleffects")
  skip_if_not_installed("collapse")
  averages <- marginaleffects::avg_comparisons(fit)
  expect_equal(averages$estimate[averages$contrast == "mid - low"], median(slope))
  expect_equal(averages$conf.low[averages$contrast == "mid - low"], unname(quantile(slope, 0.025)))
  expect_equal(
    marginaleffects::avg_slopes(binary, variables = "age", type = "link")$estimate, median(logits[, "b_age"]),
    tolerance = 1e-6
  )
  ordinal <- lindley(rating ~ age, trials, cumulative(), chains = 2)
  shares <- marginaleffects::avg_predictions(ordinal)
  expect_equal(as.character(shares$group), levels(trials$rating))
  expect_equal(shares$estimate, unname(apply(apply(posterior_epred(ordinal), c(1, 3), mean), 2, median)))
})

test_that("bayestestR judges the coefficients, on the response's scale", {
  skip_if_not_installed("bayestestR")
  inside <- bayestestR::rope(fit, c(0, 1), ci = 1, parameters = "mid")
  expect_equal(inside$ROPE_Percentage, mean(slope > 0 & slope < 1))
  expect_equal(bayestestR::equivalence_test(fit)$ROPE_high, rep(0.1 * sd(trials$y), 3))
  logged <- lindley(log(y + 10) ~ 1, trials, chains = 2)
  expect_equal(bayestestR::rope(logged)$ROPE_high, 0.1 * sd(log(trials$y + 10)))
  expect_equal(bayestestR::rope(binary)$ROPE_high[1], 0.1 * pi / sqrt(3))
  expect_equal(bayestestR::describe_posterior(fit)$Median[2], median(slope))
  expect_equal(nrow(bayestestR::hdi(fit, effects = "random")), 9)
})
