// Opens a saved JSON report, for every command that reads one.
#pragma once

#include <exception>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace atomverify {

inline constexpr int report_schema = 1;

/// Throws Error, naming the file, unless it is readable, within the limits of size and depth,
/// valid JSON and of this schema. No other field is checked.
nlohmann::json read_report(const std::filesystem::path& path);

/// Throws the Error that blames the file for what went wrong while its fields were read.
[[noreturn]] void refuse_report(const std::filesystem::path& path, const std::exception& cause);

}  // namespace atomverify
