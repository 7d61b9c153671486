#pragma once

#include <string>

#include "campaign/result.hpp"

namespace atomverify {

/// A table for each operation and type, with the subjects side by side.
std::string bench_text(const Report& report);

}  // namespace atomverify
