// The digit task with the participants' effects integrated out by hand. Each participant's least-squares
// estimate and the pooled residuals are sufficient, so no gradient visits a trial.
data {
  int J;  // participants
  int K;  // coefficients, each of which varies independently between them
  array[J] vector[K] estimate;
  array[J] matrix[K, K] unscaled_covariance;  // the inverse of X'X
  real residual_squares;
  real residual_df;

  // Normal priors, the first of them on the predictor at `centre`.
  vector[K] centre;
  vector[K] prior_mean;
  vector[K] prior_sd;
  vector[K] lower_bound;

  // Inverse gamma priors on a power (1 or 2) of the K SDs and of sigma.
  vector[K + 1] prior_shape;
  vector[K + 1] prior_scale;
  vector[K + 1] prior_power;
}
parameters {
  vector<lower=lower_bound>[K] centred;
  vector<lower=0>[K] sd_participant;
  real<lower=0> sigma;
}
transformed parameters {
  vector[K] b = centred;
  b[1] -= dot_product(centre, centred);
}
model {
  vector[K + 1] log_powers = prior_power .* log(append_row(sd_participant, sigma));
  target += -dot_product(prior_shape + inv(prior_power), log_powers)
            - dot_product(prior_scale, exp(-log_powers));
  centred ~ normal(prior_mean, prior_sd);

  real within = square(sigma);
  vector[K] between = square(sd_participant);
  target += -residual_df * log(sigma) - 0.5 * residual_squares / within;
  for (j in 1:J) {
    estimate[j] ~ multi_normal(b, add_diag(within * unscaled_covariance[j], between));
  }
}
