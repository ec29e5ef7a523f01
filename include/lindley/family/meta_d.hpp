// Meta-d', for ratings of confidence in a choice between two stimuli (Maniscalco and Lau 2012). As in
// Fleming's HMeta-d (2017), choice and confidence have the same criterion.
#pragma once

#include "lindley/family/family.hpp"

namespace lindley {

// For `confidence | dec(choice) + vreal(stimulus) ~ ...`, where the confidence counts from 1 and the other
// two are 0 or 1. mu is the M-ratio, meta-d' over d'. The choice follows dprime and criterion. The criteria
// of confidence lie outwards from that one, by the distances below1, below2, ... and above1, above2, ...
struct MetaD {
  Link link = Link::log;
  int categories = 0;  // of confidence; 0 for as many as the largest response

  static constexpr int most_categories = 30;

  LINDLEY_INLINE static MetaD from(const FamilySpec& spec);
  [[nodiscard]] LINDLEY_INLINE AnyFamily erase() const;
};

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/family/meta_d.ipp"
#endif
