// One call against a long series of others. The serial orders are then just the places in the
// series at which the one call can come, so they are judged and told in one pass.
#pragma once

#include "model/scenario.hpp"

namespace atomverify {

/// The call of the scenario's series at `index`. Its operands count on, so that each call changes
/// the cell, and to a value that it has not held of late.
Step series_call(const Scenario& scenario, std::uint32_t index);

/// The outcome has the lone call's reply, then one for each call that the series made.
bool fits_in_series(const Scenario& scenario, const Outcome& outcome);

struct SeriesCall {
  std::uint32_t index = 0;
  Operands operands;
  Reply reply;
};
ATOMVERIFY_MEMBERS(SeriesCall, index, operands, reply)

/// The first thing that would be otherwise, if the lone call came after so many of the series.
struct Discrepancy {
  enum class In : std::uint8_t { lone_reply, series_reply, final };

  std::uint32_t after = 0;
  In in{};
  /// With the reply that it would give. Of the lone call, only that.
  SeriesCall call;
  Bits final = 0;
};
ATOMVERIFY_MEMBERS(Discrepancy, after, in, call, final)

/// Places in a row that fail in the same way.
struct FailedPlaces {
  Discrepancy first;
  Discrepancy last;
};
ATOMVERIFY_MEMBERS(FailedPlaces, first, last)

struct SeriesProof {
  /// How many the series made.
  std::uint32_t calls = 0;
  /// The first and last few, and the first that did not reply as if the series ran alone.
  std::vector<SeriesCall> shown;
  /// How many did so before that.
  std::uint32_t as_if_alone = 0;
  /// The last few; the others are as many as `places.front().first.after`.
  std::vector<FailedPlaces> places;
};
ATOMVERIFY_MEMBERS(SeriesProof, calls, shown, as_if_alone, places)

/// Whether a proof shows this call of a series of so many.
constexpr bool is_shown_in_series(std::uint32_t index, std::uint32_t calls) {
  return index < 2 || index + 2 >= calls || calls <= 5;
}

/// Of an outcome that does not fit.
SeriesProof prove_by_series(const Scenario& scenario, const Outcome& outcome);

}  // namespace atomverify
