// The evidence of exploration in words.
#pragma once

#include "engines/engine.hpp"

namespace atomverify {

EvidenceRows exploration_rows(const ExploreEvidence& explore, bool violation);

}  // namespace atomverify
