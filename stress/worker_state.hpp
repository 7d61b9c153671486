// What the worker is doing, in memory that it shares with its supervisor. It survives a crash, so
// the supervisor can name the operations and operands.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cstdint>

#include "findings/interleaving.hpp"
#include "model/codes.hpp"
#include "model/frame.hpp"

namespace atomverify {

enum class Activity : std::uint8_t {
  harness,  ///< No subject code is running.
  setup,    ///< The module's initialisers and ATOMVERIFY_SETUP.
  launch,   ///< ATOMVERIFY_LAUNCHER, before its workers have met and after they have finished.
  warm_up,  ///< An entry's first call, on the lone thread.
  alone,    ///< One-thread scenario, on the lone thread.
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
    if (is_coded(scenario)) {
      for_each_code(initial_, steps_, size_, [&](std::size_t i, Code code) {
        values_.at(i) = bytes_of(code);
        return code;
      });
    }
    announce(activity);
  }
  void leave() {
    announce(Activity::harness);
    entries_.reset();
  }

  /// The id of the thread that makes the calls alone; 0 for the main one.
  void set_lone_thread(int id) { lone_thread_ = id; }
  [[nodiscard]] int lone_thread() const { return lone_thread_; }

  /// Tells the watchdog that all is well.
  void move_on() {
    serial_.store(serial_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  void start_schedule(RunSetup setup) {
    setup_ = setup;
    choice_count_ = 0;
  }
  /// Of a series, only the first are kept. They tell the rest.
  void add_choice(Choice choice) {
    if (choice_count_ < max_choices) {
      choices_[choice_count_++] = choice;
    }
  }

  /// So that a crash is told with the calls that it took.
  void start_series_call(std::uint32_t index) {
    if (setting_.series) {
      setting_.series->calls = index + 1;
    }
    move_on();
  }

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
    if (is_coded(scenario)) {
      for_each_code(scenario.initial, scenario.steps, scenario.steps.size(),
                    [&](std::size_t i, Code) { return code_of(values_.at(i)); });
    }
    return scenario;
  }

 private:
  /// Replaces each by `change(index, code)`.
  template <class Steps, class Change>
  static void for_each_code(Bits& initial, Steps& steps, std::size_t size, Change change) {
    initial = block_of(change(0, code_at(initial, 0)), change(1, code_at(initial, 1)));
    for (std::size_t i = 0; i < size; ++i) {
      Operands& operands = steps[i].operands;
      operands = {change(2 * i + 2, code_at(operands.a, 0)),
                  change(2 * i + 3, code_at(operands.b, 0))};
    }
  }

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
  /// What the codes of the scenario stand for, which another process cannot look up.
  std::array<ValueBytes, 2 + 2 * max_steps> values_{};
  std::atomic<int> lone_thread_ = 0;
  std::bitset<max_entries> entries_;
  RunSetup setup_;
  std::size_t choice_count_ = 0;
  std::array<Choice, max_choices> choices_{};
};

}  // namespace atomverify
