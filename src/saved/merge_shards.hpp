// Makes one result for each backend from the shards of a campaign.
#pragma once

#include "saved/merge_inputs.hpp"

namespace atomverify::saved {

/// A result passes only if every shard of the campaign ran it to its end. Throws Error if the
/// shards tested different builds.
Json united_results(const Inputs& shards);

}  // namespace atomverify::saved
