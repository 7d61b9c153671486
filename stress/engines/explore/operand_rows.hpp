// Puts into words how operands were chosen, and which lines that left untried.
#pragma once

#include "engines/engine.hpp"

namespace atomverify {

EvidenceRows operand_rows(const OperandEvidence& operands);

EvidenceRows line_rows(const std::optional<LineCoverage>& lines);

}  // namespace atomverify
