// Adds up what the shards of one result did.
#pragma once

#include <vector>

#include "saved/fields.hpp"

namespace atomverify::saved {

/// Sets the `cases` and `evidence` of `merged`. No case gets a better verdict than `at_best`.
void sum_evidence(const std::vector<const Json*>& results, Verdict at_best, Json& merged);

/// Without such pairs, the fewest catches are 0 for want of anything to count.
bool has_controlled_pairs(const Json& pairs);

}  // namespace atomverify::saved
