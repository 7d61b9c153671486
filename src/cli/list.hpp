#pragma once

#include <string>

namespace atomverify {

/// What `verify list` prints.
std::string list_text();

}  // namespace atomverify
