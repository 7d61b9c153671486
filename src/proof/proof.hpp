// A finding as a proof that a reader can check.
#pragma once

#include <string>

#include "findings/finding.hpp"
#include "findings/notation.hpp"
#include "findings/witness.hpp"

namespace atomverify {

/// "add and cas are not atomic with each other (i32)"
std::string headline(const Entries& entries, const Finding& finding);

/// The witness, and why it is wrong.
std::string argument_text(const Entries& entries, const Witness& witness);

/// "store is weaker than the release that it claims"
std::string weak_order_headline(const Entries& entries, const Witness& witness);

/// The shape, the axiom that forbids its outcome, and why the blame falls where it does.
std::string weak_order_text(const Entries& entries, const Witness& witness);

/// "min(1.0) on NaN left 1.0; ..."
std::string observations_text(const Entries& entries, const Answer& answer);

/// "read 5", "lock table+40"
std::string event_text(const Scenario& scenario, const NarratedEvent& event,
                       const Notation& notation);

/// A column for each thread, and each event's line of source. The witness has an interleaving.
std::string interleaving_text(const Witness& witness, const Notation& notation);

/// The call that made the event: "add(1)", or in a series "call 16: add(1)".
std::string call_text(const Scenario& scenario, const NarratedEvent& event,
                      const Notation& notation);

/// A paragraph on the scenario's setting, if it has one.
std::string setting_text(const Scenario& scenario, const Notation& notation);

/// The first and last calls of a series, with their replies.
std::vector<std::string> series_column(const Scenario& scenario, const SeriesProof& proof,
                                       const Notation& notation);

/// Why the lone call fits nowhere in its series.
std::string series_refutation(const Scenario& scenario, const SeriesProof& proof,
                              const Notation& notation);

/// "a plain write at lib.hpp:12 races with an atomic load at lib.hpp:30"
std::string race_text(const RacingAccesses& accesses);

}  // namespace atomverify
