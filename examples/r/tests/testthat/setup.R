options(lindley.progress = FALSE, mc.cores = 2)

has_program <- !inherits(try(lindley_program(), silent = TRUE), "try-error")

# Balanced, so that under weak priors a difference of means is the posterior's too.
set.seed(1)
trials <- expand.grid(
  repeats = 1:4, condition = factor(c("low", "mid", "high"), c("low", "mid", "high")), subject = 1:8
)
trials$age <- rnorm(8)[trials$subject]
trials$y <- rnorm(8)[trials$subject] + as.integer(trials$condition) + rnorm(nrow(trials), sd = 0.5)
trials$rating <- cut(trials$y, c(-Inf, 1.5, 3, Inf), c("poor", "fair", "good"), ordered_result = TRUE)
trials$correct <- trials$y + rnorm(nrow(trials)) > 2
observed_means <- c(tapply(trials$y, trials$condition, mean))

weak <- c(prior(normal(0, 50), class = Intercept), prior(normal(0, 50)), prior(exponential(1), class = sd))
if (has_program) fit <- lindley(y ~ condition + (1 | subject), trials, prior = weak, iter = 1000, chains = 2)

# Four Monte Carlo errors of a mean or a median, for a contrast whose SD is 0.125, from 500 effective draws.
contrast_error <- 4 * 1.25 * 0.125 / sqrt(500)

expect_near <- function(actual, expected, within) expect_lt(max(abs(unname(actual) - unname(expected))), within)

# The analysis file that lindley() would write, but for its data.
keys_for <- function(formula, family = "normal", ...) {
  keys <- analysis_keys(list(formula = as_formulas(formula), family = family, ...))
  keys$priors <- if (length(keys$priors) > 0) unclass(keys$priors)
  keys
}
