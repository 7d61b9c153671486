// The report for programs. docs/reports.md describes the format.
#pragma once

#include <filesystem>
#include <string>

#include "campaign/replay.hpp"
#include "campaign/result.hpp"

namespace atomverify {

std::string json_text(const Report& report);

/// The results of a report that have witnesses. Throws Error with the cause if it is no report.
std::vector<SavedResult> read_witnesses(const std::filesystem::path& path);

}  // namespace atomverify
