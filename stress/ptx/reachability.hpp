// Which instructions a call can come to, if one word of its arguments is known. An adapter's
// operations are all inlined into one function, and that word picks among them.
#pragma once

#include "ptx/program.hpp"

namespace atomverify::ptx {

struct KnownWord {
  /// In the function's frame.
  Word offset = 0;
  std::uint32_t value = 0;
};

/// Sets `reachable` at the number of each, through direct calls too. A branch may go either way,
/// unless it depends on nothing but the word and constants.
void mark_reachable(const Program& program, const Function& function,
                    std::optional<KnownWord> argument, std::vector<bool>& reachable);

}  // namespace atomverify::ptx
