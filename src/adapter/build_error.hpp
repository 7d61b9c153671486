#pragma once

#include <string>

namespace atomverify {

/// Leads with the adapter's line that caused the first error, then gives the compiler's words.
std::string explain_build_error(const std::string& adapter, const std::string& source,
                                const std::string& diagnostics);

}  // namespace atomverify
