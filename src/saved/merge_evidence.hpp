// Adds up what the shards of one result did.
#pragma once

#include <vector>

#include "saved/fields.hpp"

namespace atomverify::saved {

/// Sets the `cases`, `evidence` and `evidence_text` of `merged`, which holds its races already.
/// No case gets a better verdict than `at_best`.
void sum_evidence(const std::vector<const Json*>& results, int shard_count, Verdict at_best,
                  Json& merged);

}  // namespace atomverify::saved
