skip_if_not(has_program, "the program is not installed")

test_that("an answer is a data frame, with its further tables, finding and figures", {
  answer <- ask_means(fit, "condition", reference = "low", low = -Inf, high = 0.1, figures = TRUE)
  expect_s3_class(answer, "data.frame")
  expect_near(answer$estimate, observed_means[-1] - observed_means[1], contrast_error)
  expect_equal(answer_tables(answer)$rope$decision, c("rejected", "rejected"))
  expect_output(print(answer), "ROPE")
  expect_match(answer_figures(answer)[[1]], "^<svg.*</svg>")
  expect_equal(class(answer[1, ]), "data.frame")
  expect_equal(levels(ask(fit, "means", by = "condition")$condition), levels(trials$condition))
  expect_equal(ask_predict(fit, data = trials[5:6, ])$estimate, colMeans(posterior_epred(fit, trials[5:6, ])))
  expect_error(ask_means(fit, "condition", piars = TRUE), "did you mean \"pairs\"", class = "lindley_bad_input")
})

test_that("models are compared under the names that they have in the call", {
  null <- update(fit, . ~ . - condition)
  expect_equal(ask_compare(fit, null, loo = TRUE)$name, c("fit", "null"))
  expect_equal(ask_compare(fit, without = null, name = "with", loo = TRUE)$name, c("with", "without"))
})

test_that("a model without a fit answers from its prior", {
  model <- lindley(y ~ condition, trials, prior = prior(normal(2, 1)), sample_prior = "only")
  expect_near(ask_hypothesis(model, "conditionmid > 1")$probability, pnorm(1), 4 * 0.37 / sqrt(4000))
  expect_near(fixef(model)["conditionmid", "Estimate"], 2, 4 / sqrt(4000))
  expect_equal(get_prior(y ~ condition, trials)$class, c("Intercept", "b", "b", "sigma"))
  expect_error(lindley_figure(model, "trace"), "needs a fit")
})

test_that("the report and the figures are written where R is working", {
  folder <- tempfile("a folder's name")
  dir.create(folder)
  old <- setwd(folder)
  on.exit(setwd(old))
  lindley_report(fit, "report.html", title = "-- $HOME & more", unit = list(y = "points"))
  expect_match(readLines("report.html", encoding = "UTF-8"), "<title>-- $HOME &amp; more", fixed = TRUE, all = FALSE)
  lindley_figure(fit, "densities", "sigma.svg", variables = "sigma")
  expect_match(readLines("sigma.svg", 1), "^<svg")
})

test_that("studies run, and simulate their data", {
  design <- list(participants = 6, trials = 5, within = list(condition = c("B", "A")))
  truth <- list(values = list(Intercept = 0, conditionA = 5, sigma = 1))
  study <- lindley_study(
    y ~ condition,
    design = design, truth = truth, questions = list(list(ask = "power", of = "conditionA")), replicates = 4
  )
  expect_equal(study$rate[study$name == "power(conditionA)"], 1)
  expect_equal(nrow(answer_tables(study)$replicate_table), 4)
  data <- lindley_simulate(y ~ condition, design = design, truth = truth, seed = 2)
  expect_equal(levels(data$condition), c("B", "A"))
  expect_near(diff(tapply(data$y, data$condition, mean)), attr(data, "truth")["b_conditionA"], 4 * sqrt(2 / 30))
})
