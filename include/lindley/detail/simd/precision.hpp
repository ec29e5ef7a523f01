// How exactly a likelihood must be worked out. Floats only ever steer a proposal, which doubles then accept.
#pragma once

namespace lindley::detail {

enum class Precision { full, single };

}  // namespace lindley::detail
