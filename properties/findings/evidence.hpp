// What a pass rests on: the parts of evidence that engines share, and how evidence adds up.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "findings/witness.hpp"
#include "model/contract.hpp"
#include "model/members.hpp"

namespace atomverify {

/// After n catches of a control, a rerun catches it with a probability of about 1 - e^-n.
inline constexpr std::uint64_t required_catches = 12;

/// How two workers relate whose evidence is added.
enum class Workers : std::uint8_t { share_the_pairs, take_over };

/// A member's type says how it adds up. Plain numbers are summed, and flags must hold in both.
template <class Rule>
struct Count {
  Count(std::uint64_t number = 0) : value(number) {}
  operator std::uint64_t() const { return value; }
  void operator+=(std::uint64_t more) { value += more; }
  std::uint64_t value;
};

/// The larger one stands.
using Bound = Count<struct LargerStands>;
/// Summed where workers share the pairs. A worker that takes over counts them all again.
using PairCount = Count<struct CountedAgain>;

/// Those of either worker.
struct NameSet : std::set<std::string> {
  void operator+=(const NameSet& more) { insert(more.begin(), more.end()); }
};

template <class T>
void add_evidence(T& sum, const T& more, Workers workers) {
  if constexpr (HasMembers<T> && !requires { sum += more; }) {
    for_each_member(
        sum, [&](const char*, auto member) { add_evidence(sum.*member, more.*member, workers); });
  } else if constexpr (requires { sum.has_value(); }) {
    if (sum && more) {
      add_evidence(*sum, *more, workers);
    } else if (more) {
      sum = more;
    }
  } else if constexpr (requires { sum.resize(0); }) {
    sum.resize(std::max(sum.size(), more.size()));
    for (std::size_t i = 0; i < more.size(); ++i) {
      add_evidence(sum[i], more[i], workers);
    }
  } else if constexpr (std::is_same_v<T, Bound>) {
    sum = std::max(sum.value, more.value);
  } else if constexpr (std::is_same_v<T, PairCount>) {
    sum = more + (workers == Workers::take_over ? 0 : sum.value);
  } else if constexpr (std::is_same_v<T, bool>) {
    sum = sum && more;
  } else if constexpr (std::is_same_v<T, MemoryModel>) {
    sum = std::min(sum, more);
  } else if constexpr (std::is_enum_v<T>) {
    sum = more;
  } else {
    sum += more;
  }
}

/// The pairs that one case binds.
struct Coverage {
  std::size_t total = 0;
  /// Nothing went wrong, and the control was caught often enough, or every schedule was run.
  std::size_t held = 0;
  /// Failed, timed out, or left out because a simpler pair did.
  std::size_t set_aside = 0;
  std::size_t without_evidence = 0;
  /// The least of any pair that was not set aside.
  std::uint64_t fewest_control_catches = 0;

  [[nodiscard]] bool has_controls() const { return total > set_aside; }

  Coverage& operator+=(const Coverage& more) {
    if (more.has_controls() &&
        (!has_controls() || more.fewest_control_catches < fewest_control_catches)) {
      fewest_control_catches = more.fewest_control_catches;
    }
    total += more.total;
    held += more.held;
    set_aside += more.set_aside;
    without_evidence += more.without_evidence;
    return *this;
  }
};
ATOMVERIFY_MEMBERS(Coverage, total, held, set_aside, without_evidence, fewest_control_catches)

/// What one engine knows of the pairs.
struct PairEvidence {
  std::array<Coverage, 4> by_case;
  /// The first few of each case that are without evidence.
  std::vector<Pair> lacking;
  /// At the end of an itemised job: the overlapping pairs that held, less those of case 3 alone.
  std::vector<Pair> held;

  [[nodiscard]] const Coverage& coverage(Case contract) const {
    return by_case.at(static_cast<std::size_t>(contract));
  }

  PairEvidence& operator+=(const PairEvidence& more) {
    for (std::size_t i = 0; i < by_case.size(); ++i) {
      by_case[i] += more.by_case[i];
    }
    lacking.insert(lacking.end(), more.lacking.begin(), more.lacking.end());
    held.insert(held.end(), more.held.begin(), more.held.end());
    return *this;
  }
};
ATOMVERIFY_MEMBERS(PairEvidence, by_case, lacking, held)

struct RaceTotals {
  std::uint64_t scenarios = 0;
  std::uint64_t rounds = 0;
  std::uint64_t operations = 0;
  std::uint64_t control_rounds = 0;
  std::uint64_t control_catches = 0;
  double seconds = 0;
};
ATOMVERIFY_MEMBERS(RaceTotals, scenarios, rounds, operations, control_rounds, control_catches,
                   seconds)

/// Entries that cannot be spoken for.
struct NotCovered {
  /// Empty if no engine can. The supervisor sets it, for what an engine's job tells.
  std::optional<Engine> engine;
  /// Empty for all of them.
  EntrySet entry_set;
  std::string why;
};
ATOMVERIFY_MEMBERS(NotCovered, engine, entry_set, why)

/// Something that the subject used and that ran, but whose meaning the backend could not put to the
/// test: a warp function with one lane, a scope, a test of the address space.
struct Unexercised {
  std::string what;
  std::string file;
  int line = 0;

  auto operator<=>(const Unexercised&) const = default;
};
ATOMVERIFY_MEMBERS(Unexercised, what, file, line)

/// One point of a benchmark.
struct Timing {
  EntryIndex entry = 0;
  std::size_t addresses = 0;
  std::size_t threads = 0;
  std::size_t calls = 0;
  /// Of each run, ascending.
  std::vector<double> seconds;

  [[nodiscard]] double median() const { return seconds.at(seconds.size() / 2); }
  [[nodiscard]] double calls_per_second() const { return static_cast<double>(calls) / median(); }
};
ATOMVERIFY_MEMBERS(Timing, entry, addresses, threads, calls, seconds)

/// A rerun of one witness.
struct ReplayEvidence {
  Inline<RaceTotals> totals;
  /// Whether the misbehaviour would have shown again.
  bool sufficient = false;
  /// If the witness was explored.
  std::uint64_t schedules = 0;
};
ATOMVERIFY_MEMBERS(ReplayEvidence, totals, sufficient, schedules)

}  // namespace atomverify
