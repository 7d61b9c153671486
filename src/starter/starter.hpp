// `verify init`: a first adapter for a header.
#pragma once

#include <filesystem>
#include <string>

namespace atomverify {

/// Includes the header by the path given, and lists what its functions' names suggest. Throws Error
/// if the header is unreadable or huge, or if no #include can spell its path.
std::string starter_adapter(const std::filesystem::path& header);

}  // namespace atomverify
