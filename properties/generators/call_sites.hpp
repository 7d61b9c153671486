// Scenarios for the callers into which a module inlines its entries.
#pragma once

#include <vector>

#include "generators/relations.hpp"

namespace atomverify {

/// The entry alone at the site, simplest first. At the ordinary one its result is unused. A
/// compiler may fold a literal into float arithmetic, so with those the cell holds only ordinary
/// numbers.
std::vector<Scenario> call_site_solos(const Entries& entries, EntryIndex entry, CallSite site);

/// For each literal of the suspect, a race that would show a lost update, if there is one.
std::vector<Scenario> literal_races(const Entries& entries, const Pair& pair, Suspect suspect,
                                    Rng& rng);

/// Whether a module has the step's operands as literals.
bool has_literal_operands(const Step& step);

}  // namespace atomverify
