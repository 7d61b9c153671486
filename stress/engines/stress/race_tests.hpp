// What the stress engine races next: which scenario, and with which timings.
#pragma once

#include <optional>
#include <vector>

#include "engines/pair_table.hpp"
#include "executor.hpp"
#include "generators/scenarios.hpp"

namespace atomverify {

/// One scenario of a batch.
struct RaceTest {
  Scenario scenario;
  /// One for each trial of the subject.
  std::vector<std::uint64_t> timings;
  /// Where the control's catches go. Null if no control runs.
  std::uint64_t* catches = nullptr;
  /// The outcomes of its earlier batches, all of which were right.
  Tally earlier;
  int reruns = 0;

  /// In each trial. A control's are short, so that a preempted thread's catch stands alone.
  [[nodiscard]] std::uint32_t rounds() const { return catches != nullptr ? 256 : 512; }
};

/// Keeps batches short enough for the search to end on time, however slow the subject's calls. It
/// takes away tests first, and then rounds.
class BatchSize {
 public:
  /// A device needs whole batches to keep busy. Elsewhere it starts with one short test.
  explicit BatchSize(const Platform& platform)
      : whole_(platform.scenarios_per_batch), divisor_(platform.is_device() ? 1 : 4 * whole_) {}

  [[nodiscard]] std::size_t tests() const { return std::max<std::size_t>(whole_ / divisor_, 1); }

  [[nodiscard]] std::uint32_t rounds(const RaceTest& test) const {
    return static_cast<std::uint32_t>(test.rounds() / std::max<std::size_t>(divisor_ / whole_, 1));
  }

  void adapt(Seconds last_batch) {
    if (last_batch > Seconds(1)) {
      divisor_ = std::min(4 * divisor_, 16 * whole_);
    } else if (last_batch < Seconds(0.1)) {
      divisor_ = std::max<std::size_t>(divisor_ / (last_batch < Seconds(0.005) ? 16 : 4), 1);
    }
  }

 private:
  std::size_t whole_;
  std::size_t divisor_;
};

/// Every pair gets so many visits with plain values before anything else is tried.
inline constexpr std::uint32_t opening_visits = 2;

class RaceTestSource {
 public:
  RaceTestSource(const Executor& executor, const Plan& plan, PairTable& pair_table, Rng& rng);

  /// Nothing if no scenario was found; the verdict says so if the pair never gets one.
  std::optional<RaceTest> visit(PairRecord& record);

  /// Races on operands that chance would not give: those that exploration has suggested, and
  /// literals. Each would show its control.
  std::vector<Scenario> directed(const Executor& executor);

  /// Up to so many scenarios of up to four entries that have not failed together.
  std::vector<RaceTest> mixes(std::size_t count);

  /// The test again, if its trials suggest that it has more to show. The share of outcomes seen
  /// just once estimates the chance that the next is new (Good and Turing), so the timings that
  /// gave those are kept. `seen` holds all of its outcomes so far.
  std::optional<RaceTest> rerun(RaceTest test, std::span<const Tally> trials, Tally seen);

 private:
  std::optional<RaceTest> draw_test(const rc::Gen<Scenario>& generator, int size,
                                    std::size_t trials, std::uint64_t* catches);
  EntrySet draw_entry_set();

  const Entries& entries_;
  const Plan& plan_;
  Platform platform_;
  PairTable& pair_table_;
  Rng& rng_;
};

void run_stress(Executor& executor, const Plan& plan, const Emit& emit);

}  // namespace atomverify
