#pragma once

#include <string>

#include "campaign/result.hpp"

namespace atomverify {

/// The four cases beside what is promised, the two grids, and the groups.
std::string matrix_text(const Result& result);

}  // namespace atomverify
