// What the worker is doing, in memory that it shares with its supervisor. It survives a crash, so
// the supervisor can name the operations and operands.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cstdint>

#include "findings/interleaving.hpp"
#include "model/scenario.hpp"

namespace atomverify {

enum class Activity : std::uint8_t {
  harness,  ///< No subject code is running.
  setup,    ///< The module's initialisers and ATOMVERIFY_SETUP.
  warm_up,  ///< An entry's first call, on the main thread.
  alone,    ///< One-thread scenario, on the main thread.
  race,     ///< On several threads, or on a device.
  timing,   ///< A benchmark's calls.
  explore,  ///< One access at a time.
};

/// One thread writes it. Another process may read activity and serial at any time, and the
/// scenario once the writer has ended.
class WorkerState {
 public:
  void enter(Activity activity, const Scenario& scenario = {}) {
    initial_ = scenario.initial;
    setting_ = scenario.setting;
    size_ = scenario.steps.size();
    std::ranges::copy(scenario.steps, steps_.begin());
    announce(activity);
  }
  void leave() {
    announce(Activity::harness);
    entries_.reset();
  }

  /// Tells the watchdog that all is well.
  void move_on() {
    serial_.store(serial_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  void start_schedule(RunSetup setup) {
    setup_ = setup;
    choice_count_ = 0;
  }
  void add_choice(Choice choice) { choices_[choice_count_++ % max_choices] = choice; }

  [[nodiscard]] Schedule schedule() const {
    return {setup_, {choices_.begin(), choices_.begin() + std::min(choice_count_, max_choices)}};
  }

  /// Before `enter`, notes one of the many scenarios that a kernel is about to run together.
  void include(const Scenario& scenario) {
    for (const Step& step : scenario.steps) {
      if (step.entry != bystander) {
        entries_.set(step.entry);
      }
    }
  }

  [[nodiscard]] EntrySet included() const {
    EntrySet entry_set;
    for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
      if (entries_[entry]) {
        entry_set.push_back(static_cast<EntryIndex>(entry));
      }
    }
    return entry_set;
  }

  [[nodiscard]] Activity activity() const { return activity_.load(std::memory_order_acquire); }

  /// Changes whenever the worker moves on.
  [[nodiscard]] std::uint64_t serial() const { return serial_.load(std::memory_order_acquire); }

  /// A wild write of the subject may have hit it, so check the result.
  [[nodiscard]] Scenario scenario() const {
    Scenario scenario{initial_, {steps_.begin(), steps_.begin() + std::min(size_, steps_.size())}};
    scenario.setting = setting_;
    for (Step& step : scenario.steps) {
      step.custom = nullptr;
    }
    return scenario;
  }

 private:
  void announce(Activity activity) {
    move_on();
    activity_.store(activity, std::memory_order_release);
  }

  std::atomic<std::uint64_t> serial_ = 0;
  std::atomic<Activity> activity_ = Activity::harness;
  Bits initial_ = 0;
  Setting setting_;
  std::size_t size_ = 0;
  std::array<Step, max_steps> steps_{};
  std::bitset<max_entries> entries_;
  RunSetup setup_;
  std::size_t choice_count_ = 0;
  std::array<Choice, max_choices> choices_{};
};

}  // namespace atomverify
