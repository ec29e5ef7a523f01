// The works that a report cites, and the list of those that its paragraphs name.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "lindley/core/config.hpp"

namespace lindley::detail {

enum class Work {
  no_u_turn_sampler,
  rhat,
  lkj,
  predictive_checks,
  power_scaling,
  rope,
  savage_dickey,
  encompassing_prior,
  loo,
  r_squared,
  standardised_priors,
  meta_analysis,
  censoring,
  monotonic_effects,
  smooths,
  autoregression,
  measurement_error,
  missing_data,
};

struct CitedWork {
  std::string_view citation;
  std::string_view reference;
};

// In the order of Work, and then those that the glossary of families cites.
inline constexpr std::array<CitedWork, 34> cited_works{{
    {"Hoffman and Gelman, 2014",
     "Hoffman, M. D., & Gelman, A. (2014). The No-U-Turn sampler: Adaptively setting path lengths in "
     "Hamiltonian Monte Carlo. Journal of Machine Learning Research, 15, 1593–1623."},
    {"Vehtari et al., 2021",
     "Vehtari, A., Gelman, A., Simpson, D., Carpenter, B., & Bürkner, P.-C. (2021). Rank-normalization, "
     "folding, and localization: An improved R-hat for assessing convergence of MCMC (with discussion). "
     "Bayesian Analysis, 16(2), 667–718."},
    {"Lewandowski et al., 2009",
     "Lewandowski, D., Kurowicka, D., & Joe, H. (2009). Generating random correlation matrices based on "
     "vines and extended onion method. Journal of Multivariate Analysis, 100(9), 1989–2001."},
    {"Gelman et al., 1996",
     "Gelman, A., Meng, X.-L., & Stern, H. (1996). Posterior predictive assessment of model fitness via "
     "realized discrepancies. Statistica Sinica, 6(4), 733–760."},
    {"Kallioinen et al., 2024",
     "Kallioinen, N., Paananen, T., Bürkner, P.-C., & Vehtari, A. (2024). Detecting and diagnosing prior and "
     "likelihood sensitivity with power-scaling. Statistics and Computing, 34, Article 57."},
    {"Kruschke, 2018",
     "Kruschke, J. K. (2018). Rejecting or accepting parameter values in Bayesian estimation. Advances in "
     "Methods and Practices in Psychological Science, 1(2), 270–280."},
    {"Dickey and Lientz, 1970",
     "Dickey, J. M., & Lientz, B. P. (1970). The weighted likelihood ratio, sharp hypotheses about chances, "
     "the order of a Markov chain. The Annals of Mathematical Statistics, 41(1), 214–226."},
    {"Klugkist et al., 2005",
     "Klugkist, I., Kato, B., & Hoijtink, H. (2005). Bayesian model selection using encompassing priors. "
     "Statistica Neerlandica, 59(1), 57–69."},
    {"Vehtari et al., 2017",
     "Vehtari, A., Gelman, A., & Gabry, J. (2017). Practical Bayesian model evaluation using leave-one-out "
     "cross-validation and WAIC. Statistics and Computing, 27(5), 1413–1432."},
    {"Gelman et al., 2019",
     "Gelman, A., Goodrich, B., Gabry, J., & Vehtari, A. (2019). R-squared for Bayesian regression models. "
     "The American Statistician, 73(3), 307–309."},
    {"Rouder et al., 2012",
     "Rouder, J. N., Morey, R. D., Speckman, P. L., & Province, J. M. (2012). Default Bayes factors for "
     "ANOVA designs. Journal of Mathematical Psychology, 56(5), 356–374."},
    {"Higgins et al., 2009",
     "Higgins, J. P. T., Thompson, S. G., & Spiegelhalter, D. J. (2009). A re-evaluation of random-effects "
     "meta-analysis. Journal of the Royal Statistical Society: Series A, 172(1), 137–159."},
    {"Klein and Moeschberger, 2003",
     "Klein, J. P., & Moeschberger, M. L. (2003). Survival analysis: Techniques for censored and truncated "
     "data (2nd ed.). Springer."},
    {"Bürkner and Charpentier, 2020",
     "Bürkner, P.-C., & Charpentier, E. (2020). Modelling monotonic effects of ordinal predictors in "
     "Bayesian regression models. British Journal of Mathematical and Statistical Psychology, 73(3), "
     "420–451."},
    {"Wood, 2003",
     "Wood, S. N. (2003). Thin plate regression splines. Journal of the Royal Statistical Society: Series B, "
     "65(1), 95–114."},
    {"Pinheiro and Bates, 2000",
     "Pinheiro, J. C., & Bates, D. M. (2000). Mixed-effects models in S and S-PLUS. Springer."},
    {"Carroll et al., 2006",
     "Carroll, R. J., Ruppert, D., Stefanski, L. A., & Crainiceanu, C. M. (2006). Measurement error in "
     "nonlinear models: A modern perspective (2nd ed.). Chapman and Hall/CRC."},
    {"Little and Rubin, 2019",
     "Little, R. J. A., & Rubin, D. B. (2019). Statistical analysis with missing data (3rd ed.). Wiley."},
    {"Azzalini, 1985",
     "Azzalini, A. (1985). A class of distributions which includes the normal ones. Scandinavian Journal of "
     "Statistics, 12(2), 171–178."},
    {"Bays et al., 2009",
     "Bays, P. M., Catalao, R. F. G., & Husain, M. (2009). The precision of visual working memory is set by "
     "allocation of a shared resource. Journal of Vision, 9(10), Article 7."},
    {"Brown and Heathcote, 2008",
     "Brown, S. D., & Heathcote, A. (2008). The simplest complete model of choice response time: Linear "
     "ballistic accumulation. Cognitive Psychology, 57(3), 153–178."},
    {"Bürkner and Vuorre, 2019",
     "Bürkner, P.-C., & Vuorre, M. (2019). Ordinal regression models in psychology: A tutorial. Advances in "
     "Methods and Practices in Psychological Science, 2(1), 77–101."},
    {"Ferrari and Cribari-Neto, 2004",
     "Ferrari, S., & Cribari-Neto, F. (2004). Beta regression for modelling rates and proportions. Journal "
     "of Applied Statistics, 31(7), 799–815."},
    {"Fisher, 1993",
     "Fisher, N. I. (1993). Statistical analysis of circular data. Cambridge University Press."},
    {"Fleming, 2017",
     "Fleming, S. M. (2017). HMeta-d: Hierarchical Bayesian estimation of metacognitive efficiency from "
     "confidence ratings. Neuroscience of Consciousness, 2017(1), Article nix007."},
    {"Kubinec, 2023",
     "Kubinec, R. (2023). Ordered beta regression: A parsimonious, well-fitting model for continuous data "
     "with lower and upper bounds. Political Analysis, 31(4), 519–536."},
    {"Lambert, 1992",
     "Lambert, D. (1992). Zero-inflated Poisson regression, with an application to defects in manufacturing. "
     "Technometrics, 34(1), 1–14."},
    {"Maniscalco and Lau, 2012",
     "Maniscalco, B., & Lau, H. (2012). A signal detection theoretic approach for estimating metacognitive "
     "sensitivity from confidence ratings. Consciousness and Cognition, 21(1), 422–430."},
    {"McLachlan and Peel, 2000", "McLachlan, G., & Peel, D. (2000). Finite mixture models. Wiley."},
    {"Mullahy, 1986",
     "Mullahy, J. (1986). Specification and testing of some modified count data models. Journal of "
     "Econometrics, 33(3), 341–365."},
    {"Ospina and Ferrari, 2010",
     "Ospina, R., & Ferrari, S. L. P. (2010). Inflated beta distributions. Statistical Papers, 51(1), "
     "111–126."},
    {"Ratcliff, 1978",
     "Ratcliff, R. (1978). A theory of memory retrieval. Psychological Review, 85(2), 59–108."},
    {"Rouder et al., 2015",
     "Rouder, J. N., Province, J. M., Morey, R. D., Gomez, P., & Heathcote, A. (2015). The lognormal race: A "
     "cognitive-process model of choice and latency with desirable psychometric properties. Psychometrika, "
     "80(2), 491–513."},
    {"Tillman et al., 2020",
     "Tillman, G., Van Zandt, T., & Logan, G. D. (2020). Sequential sampling models without random "
     "between-trial variability: The racing diffusion model of speeded decision making. Psychonomic Bulletin "
     "& Review, 27(5), 911–936."},
}};

// "Kruschke, 2018".
inline std::string citation(Work work) {
  return std::string(cited_works.at(static_cast<std::size_t>(work)).citation);
}

// In alphabetical order. A caller's own paragraph may cite one of them too, in the same words.
inline std::vector<std::string> references_cited_in(const std::string& text) {
  std::vector<std::string> references;
  for (const CitedWork& work : cited_works) {
    if (text.find(work.citation) != std::string::npos) references.emplace_back(work.reference);
  }
  std::sort(references.begin(), references.end());
  return references;
}

}  // namespace lindley::detail
