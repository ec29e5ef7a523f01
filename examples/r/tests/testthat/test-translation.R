# With brms attached, the same calls make brms's objects, which must give the same keys.
for (attached in c(FALSE, if (requireNamespace("brms", quietly = TRUE)) TRUE)) {
  if (attached) attachNamespace("brms")

  test_that("formulas, their parameters and their families become keys", {
    expect_s3_class(bf(y ~ x), if (attached) "brmsformula" else "lindleyformula")
    expect_equal(
      keys_for(bf(y | trials(n) ~ x + (1 | p | id), sigma ~ 0 + z, family = cumulative(probit))),
      list(family = "cumulative", link = "probit", formula = c("y | trials(n) ~ x + (1 | p | id)", "sigma ~ 0 + z"))
    )
    expect_equal(
      keys_for(bf(y ~ eta * x, nl = TRUE) + nlf(eta ~ a + exp(b)) + lf(a ~ 1, b ~ z) + student()),
      list(family = "student", formula = c("y ~ (a + exp(b)) * x", "a ~ 1", "b ~ z"), nonlinear = TRUE)
    )
    expect_equal(keys_for(bf(y ~ x, sigma = 0.1))$priors, list(list(prior = "constant(0.1)", class = "sigma")))
    expect_error(keys_for(bf(y ~ x) + nlf(sigma ~ exp(z))), "no parameter", class = "lindley_bad_input")
  })

  test_that("several responses keep their own families and parameters", {
    both <- bf(rt ~ x, family = lognormal()) + bf(correct ~ x) + lf(sigma ~ z, resp = "rt") + set_rescor(FALSE)
    expect_equal(keys_for(both, bernoulli()), list(
      family = list("lognormal", "bernoulli"), formula = c("rt ~ x", "sigma ~ z", "correct ~ x"), rescor = FALSE
    ))
    expect_equal(
      keys_for(mvbf(a ~ x, b ~ x), list(gaussian(), bernoulli("probit"))),
      list(family = list("gaussian", list(family = "bernoulli", link = "probit")), formula = c("a ~ x", "b ~ x"))
    )
    expect_equal(
      keys_for(bf(mvbind(a, b) ~ x))$formula, if (attached) c("a ~ x", "b ~ x") else "mvbind(a, b) ~ x"
    )
  })

  test_that("priors keep every field", {
    priors <- prior(normal(0, 1), lb = -1, coef = x, resp = rt) + set_prior("lkj(2)", "cor", group = c("a", "b"))
    expect_equal(keys_for(y ~ x, prior = c(priors, prior(exponential(1), sd, dpar = sigma)))$priors, list(
      list(prior = "normal(0, 1)", class = "b", coef = "x", resp = "rt", lb = -1),
      list(prior = "lkj(2)", class = "cor", group = "a"), list(prior = "lkj(2)", class = "cor", group = "b"),
      list(prior = "exponential(1)", class = "sd", dpar = "sigma")
    ))
  })

  test_that("a family's settings are passed on for the program to judge", {
    mixed <- suppressMessages(mixture(student, gaussian("log"), nmix = c(2, 1)))
    expect_equal(keys_for(y ~ 1, mixed)$family, "mixture(student, student, gaussian(log))")
    expect_equal(keys_for(y ~ 1, student(link_sigma = "identity"))$link_sigma, "identity")
    expect_equal(keys_for(y ~ 1, Gamma())$link, "inverse")
  })

  if (attached) detach("package:brms")
}

test_that("a family that has no function yet is passed by its name", {
  expect_equal(keys_for(bf(y ~ 1, family = newest(link = "log")))[1:2], list(family = "newest", link = "log"))
  expect_equal(keys_for(bf(y ~ 1, family = mixture(newest, student)))$family, "mixture(newest, student)")
})

test_that("iter includes the warm-up, and other keys pass through", {
  keys <- keys_for(
    y ~ x,
    iter = 3000, warmup = 500, cores = 2, control = list(adapt_delta = 0.9), backend = "rstan", state = list(by = "id")
  )
  expect_equal(keys$sampler, list(warmup = 500, draws = 2500, threads = 2, adapt_delta = 0.9))
  expect_equal(setdiff(names(keys), c("family", "formula", "sampler")), "state")
  expect_error(keys_for(y ~ x, iter = 500, warmup = 500), "no draws")
})

test_that("JSON keeps every digit and every character", {
  value <- list(a = c(0.1, 0.1 + 0.2, Inf, NA), b = "\"\\\n", c = I(TRUE), d = list())
  expect_equal(
    to_json(value), r"({"a": [0.1, 0.30000000000000004, "inf", null], "b": "\"\\\u000a", "c": [true], "d": []})"
  )
})
