skip_if_not(has_program, "the program is not installed")

test_that("a fit gives the observed differences, in the order of the factor's levels", {
  estimates <- fixef(fit)
  expect_equal(dimnames(estimates), list(
    c("Intercept", "conditionmid", "conditionhigh"), c("Estimate", "Est.Error", "Q2.5", "Q97.5")
  ))
  expect_near(estimates[-1, "Estimate"], observed_means[-1] - observed_means[1], contrast_error)
  expect_equal(summary(fit)$fixed$Estimate, unname(estimates[, "Estimate"]))
  expect_equal(summary(fit, prob = 0.5)$fixed[["l-50% CI"]], unname(fixef(fit, probs = 0.25)[, "Q25"]))
  expect_output(print(fit), "Regression coefficients")
  expect_equal(dim(as.array(fit, "r_subject")), c(500, 2, 8))
  expect_equal(nobs(fit), nrow(trials))

  draws <- as.matrix(fit)
  expect_equal(ranef(fit, summary = FALSE)$subject[, "3", "Intercept"], draws[, "r_subject[3,Intercept]"])
  expect_equal(
    coef(fit)$subject["3", "Estimate", "Intercept"], mean(draws[, "b_Intercept"] + draws[, "r_subject[3,Intercept]"])
  )
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(plot(fit), fit)
})

test_that("predictions and log likelihoods are those of the draws", {
  draws <- as.matrix(fit)
  row <- which(trials$subject == 2 & trials$condition == "high")[1]
  typical <- draws[, "b_Intercept"] + draws[, "b_conditionhigh"]
  own <- typical + draws[, "r_subject[2,Intercept]"]
  expect_equal(posterior_epred(fit)[, row], own)
  expect_equal(posterior_epred(fit, trials[row, ], re_formula = ~ (1 | subject))[, 1], own)
  expect_equal(c(posterior_epred(fit, data.frame(condition = "high"), NA, draw_ids = c(7, 2))), typical[c(7, 2)])
  expect_equal(c(posterior_epred(fit, trials[1, ], dpar = "sigma")), draws[, "sigma"])
  expect_equal(log_lik(fit)[, row], dnorm(trials$y[row], own, draws[, "sigma"], log = TRUE))
  expect_near(sd((posterior_predict(fit)[, row] - own) / draws[, "sigma"]), 1, 4 / sqrt(2 * 1000))
  expect_error(posterior_epred(fit, re_formula = ~ (condition | subject)), "all of the model's effects")

  set.seed(3)
  next_number <- runif(1)
  set.seed(3)
  fixef(fit)
  expect_identical(runif(1), next_number)
  set.seed(3)
  first <- posterior_predict(fit, ndraws = 2)
  expect_false(identical(posterior_predict(fit, ndraws = 2), first))
  set.seed(3)
  expect_identical(posterior_predict(fit, ndraws = 2), first)
})

test_that("an ordinal prediction has a probability for each category", {
  ordinal <- lindley(rating ~ age, trials, cumulative("probit"), chains = 2)
  draws <- as.matrix(ordinal)
  probabilities <- posterior_epred(ordinal, data.frame(age = c(0, 1)))
  expect_equal(dimnames(probabilities)[[3]], c("poor", "fair", "good"))
  expect_equal(probabilities[, 2, "poor"], pnorm(draws[, "b_Intercept[1]"] - draws[, "b_age"]))
})

test_that("contrasts are those that R would use", {
  same_columns <- function(formula, data) {
    model <- lindley(formula, data, sample_prior = "only", chains = 1, draws = 20)
    columns <- stats::model.matrix(formula, data)
    expect_equal(colnames(fixef(model, summary = FALSE))[-1], colnames(columns)[-1])
    expect_equal(posterior_epred(model), fixef(model, summary = FALSE) %*% t(columns), ignore_attr = TRUE)
  }
  same_columns(y ~ rating * age, trials)
  coded <- trials
  contrasts(coded$condition) <- cbind(trend = c(-1, 0, 1), bend = c(1, -2, 1) / 3)
  same_columns(y ~ condition, coded)
  same_columns(y ~ age, coded)
  old <- options(contrasts = c("contr.sum", "contr.poly"))
  on.exit(options(old))
  same_columns(y ~ condition + factor(repeats), trials)
  expect_s3_class(lindley(rating ~ age + (1 | condition), coded, "cumulative", sample_prior = "only"), "lindleyfit")
})

test_that("a parameter's link may be spelt out, but not changed", {
  expect_identical(get_prior(y ~ age, trials, student(link_sigma = "log")), get_prior(y ~ age, trials, student()))
  expect_error(get_prior(y ~ age, trials, student(link_sigma = "identity")), "link_sigma can only be \"log\"")
})

test_that("labels and numbers arrive as they are", {
  labels <- c("it's \"so\", \\n", "$(touch x); `y` *", "zo\u00eb  [1]")
  odd <- data.frame(
    `my score` = trials$y / 3, kind = factor(labels, labels)[trials$condition], who = paste("p ,", trials$subject),
    check.names = FALSE
  )
  odd$unused <- as.list(odd$who)
  odd_fit <- lindley(`my score` ~ kind + (1 | who), odd, chains = 2)
  expect_identical(model.frame(odd_fit)$`my score`, odd$`my score`)
  expect_identical(model.frame(odd_fit)$kind, odd$kind)
  expect_equal(rownames(ranef(odd_fit)$who), unique(odd$who))
  expect_equal(ask_predict(odd_fit, at = list(kind = labels[1:2]))$kind, labels[1:2])
  expect_error(lindley(`my score` ~ unused, odd), "one number or label")
})

test_that("a long column of text is there for whatever names it", {
  long <- data.frame(y = 1:12000, Task = c("a", "b", "c"), remark = "none")
  expect_equal(nobs(lindley(y ~ 1, long, filter = "task == 'a'", draws = 1, sample_prior = "only")), 4000)
  expect_error(lindley(y ~ remrak, long), "did you mean \"remark\"")
})

test_that("a fit survives saveRDS(), and passes to and from a fit file", {
  path <- tempfile()
  saveRDS(fit, path)
  expect_identical(posterior_epred(readRDS(path), ndraws = 3), posterior_epred(fit, ndraws = 3))
  expect_identical(fixef(load_fit(save_fit(fit, path))), fixef(fit))
  expect_equal(nrow(as.matrix(extend_fit(fit, 100))), 1200)
})

test_that("update() drops the priors of parameters that have gone, and replaces those that are restated", {
  null <- update(fit, . ~ . - condition, prior = prior(exponential(2), class = sd))
  expect_equal(rownames(fixef(null)), "Intercept")
  priors <- prior_summary(null)
  expect_equal(priors$prior[match(c("Intercept", "sd"), priors$class)], c("normal(0, 50)", "exponential(2)"))
  expect_equal(nobs(update(fit, newdata = trials[-1, ])), nrow(trials) - 1)
})

test_that("trouble is signalled by conditions", {
  expect_error(lindley(y ~ conditon, trials), "^[^:]*no column \"conditon\"; did you mean", class = "lindley_bad_input")
  expect_error(lindley(y ~ age, trials, familly = "student"), "did you mean \"family\"", class = "lindley_error")
  expect_error(lindley_report(fit, file.path(tempfile(), "a", "report.html")), class = "lindley_write_error")
  expect_warning(lindley(y ~ age, transform(trials, y = replace(y, 1, NA))), "1 .*row", class = "lindley_warning")
  expect_warning(
    failed <- lindley(
      correct ~ age + (1 | subject), trials, bernoulli,
      warmup = 0, draws = 10, control = list(max_treedepth = 1)
    ),
    "failed its checks",
    class = "lindley_failed_fit"
  )
  expect_warning(fixef(failed), class = "lindley_failed_fit")
  skip_if_not_installed("marginaleffects")
  skip_if_not_installed("collapse")
  expect_warning(marginaleffects::avg_slopes(failed), class = "lindley_failed_fit")
})

test_that("long work shows its progress, and stops when R stops waiting", {
  old <- options(lindley.progress = TRUE)
  on.exit(options(old))
  shown <- tryCatch(
    lindley(correct ~ age + (1 | subject), trials, bernoulli, warmup = 1e8, draws = 100, cores = 1),
    message = conditionMessage
  )
  expect_match(shown, "% Warming up")
  expect_false("lindley" %in% vapply(ps::ps_children(), ps::ps_name, ""))
  expect_length(list.files(tempdir(), "^lindley"), 0)
})
