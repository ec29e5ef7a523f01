// The model of benchmarks/custom_model.cpp, which writes its data.
data {
  int learners;
  int trials;
  array[learners, trials] int choice;
  array[learners, trials] real reward;
}
parameters {
  vector[2] mu;
  vector<lower=0>[2] sd;
  vector[learners] z_rate;
  vector[learners] z_gain;
}
model {
  vector[learners] rate = inv_logit(mu[1] + sd[1] * z_rate);
  vector[learners] gain = exp(mu[2] + sd[2] * z_gain);
  mu ~ normal(0, 1.5);
  sd ~ exponential(1);
  z_rate ~ std_normal();
  z_gain ~ std_normal();
  for (j in 1:learners) {
    array[2] real q = {0.5, 0.5};
    vector[trials] lead;
    for (t in 1:trials) {
      int chosen = choice[j, t] + 1;
      lead[t] = gain[j] * (q[2] - q[1]);
      q[chosen] += rate[j] * (reward[j, t] - q[chosen]);
    }
    choice[j] ~ bernoulli_logit(lead);
  }
}
