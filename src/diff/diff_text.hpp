// A comparison, for people.
#pragma once

#include "diff/comparison.hpp"

namespace atomverify::diff {

std::string comparison_text(const Comparison& comparison);

}  // namespace atomverify::diff
