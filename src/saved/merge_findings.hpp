// Unites what the shards of one result found.
#pragma once

#include <vector>

#include "saved/fields.hpp"

namespace atomverify::saved {

/// One finding for each id. It is expected only if every shard that found it tolerated it.
Json united_findings(const std::vector<const Json*>& results);

/// The expected findings that every one of the results calls gone.
Json gone_from_all(const std::vector<const Json*>& results);

}  // namespace atomverify::saved
