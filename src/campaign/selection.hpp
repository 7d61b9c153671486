#pragma once

#include "campaign/request.hpp"

namespace atomverify {

/// The entries that pass --ops and --types. Throws Error, naming what there is, if none does.
std::vector<EntryIndex> select_entries(const Entries& entries, const Request& request);

/// Throws Error if a name in --ops or --types is neither built in nor defined by these entries.
void require_known_names(const Entries& entries, const Request& request);

/// The names in --ops and --types that no selected entry has.
std::vector<std::string> unmatched_filters(const Entries& entries,
                                           const std::vector<EntryIndex>& selected,
                                           const Request& request);

}  // namespace atomverify
