// How two runs were set up differently.
#pragma once

#include "diff/comparison.hpp"

namespace atomverify::diff {

Changes setting_changes(const Settings& a, const Settings& b);

/// The settings, and which cases, engines, entries and measurements each run had.
Changes setup_changes(const ResultSummary& a, const ResultSummary& b);

}  // namespace atomverify::diff
