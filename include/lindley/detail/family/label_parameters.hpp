// The names of a family's parameters where each label of the response has one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/detail/lists/lists.hpp"

namespace lindley::detail {

// "mu" and a label's letters and digits. Where that leaves nothing, or repeats an earlier name, the label's
// position follows.
inline std::vector<std::string> mu_for_each_label(std::span<const std::string> labels,
                                                  std::size_t first_position = 1) {
  const std::vector<std::string> plain = mapped(labels, [](std::string label) {
    std::erase_if(label, [](unsigned char c) {
      return c < 0x80 && !(c >= '0' && c <= '9') && !(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z');
    });
    return "mu" + label;
  });
  std::vector<std::string> names;
  names.reserve(plain.size());
  for (std::string name : plain) {
    if (name == "mu" || has_item(names, name)) {
      const std::string position = std::to_string(first_position + names.size());
      while (has_item(plain, name) || has_item(names, name)) name += position;
    }
    names.push_back(name);
  }
  return names;
}

}  // namespace lindley::detail
