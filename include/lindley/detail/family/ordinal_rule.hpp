// The four ways in which thresholds divide ordered categories.
#pragma once

namespace lindley::detail {

// With eta the predictor of mu, F the inverse link and z_k = disc * (b_Intercept[k] - eta):
enum class OrdinalRule {
  cumulative,          // P(y <= k) = F(z_k)
  adjacent_category,   // P(y = k + 1, given k or k + 1) = F(-z_k)
  stopping_ratio,      // P(y = k, given y >= k) = F(z_k)
  continuation_ratio,  // P(y > k, given y >= k) = F(-z_k)
};

}  // namespace lindley::detail
