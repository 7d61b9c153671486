// Puts a concluded result into the report's terms and words.
#pragma once

#include "campaign/result.hpp"

namespace atomverify {

std::string version();

/// How and where the request runs. Its verdict is still open.
doc::Run describe_run(const Request& request, const Command& command);

/// Only what was tested, and where.
doc::Result describe_subject(const Result& result);

doc::Result describe_result(const Request& request, const Result& result);

doc::Entry describe_entry(const Entries& entries, EntryIndex index);
doc::Entries describe_entries(const Entries& entries, const EntrySet& entry_set);
/// Of a failure by a stale read that is in doubt.
doc::Finding describe_warning(const Request& request, const Result& result, const Finding& finding);

doc::Finding describe_finding(const Request& request, const Result& result, const Finding& finding);

/// The witness, why it is wrong, and where in the adapter to look.
std::string proof_text(const Entries& entries, const Finding& finding);

/// What became of each claimed order; in a probe, the order that each entry keeps.
void add_claims(const Request& request, const Result& result, doc::Result& described);

/// Why the run is inconclusive for claims that have no partner, and what would help.
doc::Texts unpaired_claims_text(const Result& result);

/// Of a run of all four cases whose evidence was itemised.
doc::Matrix matrix_of(const Result& result);

/// What `convert` makes of each item.
template <class Range, class Convert>
auto each_of(const Range& range, Convert convert) {
  std::vector<decltype(convert(*range.begin()))> converted;
  std::ranges::transform(range, std::back_inserter(converted), convert);
  return converted;
}

}  // namespace atomverify
