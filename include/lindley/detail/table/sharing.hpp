// Takes from a table what it remembers of folders and of the people who were left out.
#pragma once

#include <span>
#include <string>

#include "lindley/data/table.hpp"
#include "lindley/detail/table/id_names.hpp"

namespace lindley::detail {

// What a table remembers may name participants who withdrew. The result has the same rows, but its files have
// no folders, and a lost row leaves no label, file name or frozen summary behind. In filters and derivations,
// any text or number beside a column that may tell people apart is withheld, unless the table still holds it.
// Those columns are the `groupings`, any with a name such as subject or id, and any other with many labels.
// Unused levels stay if they are `spared`, or were declared for another kind of column.
LINDLEY_INLINE Table shareable(const Table& table, std::span<const std::string> groupings,
                               std::span<const std::string> spared);

}  // namespace lindley::detail

#ifndef LINDLEY_PRECOMPILED
#include "lindley/detail/table/sharing.ipp"
#endif
