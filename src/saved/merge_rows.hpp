// Words what the shards of one result did.
#pragma once

#include <vector>

#include "saved/fields.hpp"

namespace atomverify::saved {

/// Sets the `evidence_text` of `merged`, which holds its sums and races already.
void word_evidence(const std::vector<const Json*>& results, int shard_count, Json& merged);

}  // namespace atomverify::saved
