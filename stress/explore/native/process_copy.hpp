// Runs the subject in a copy of this process, so that nothing that it does lasts.
//
// Undoing its writes would miss the heap, the guards of statics, and all that prebuilt code does.
// A copy has only the calling thread, which is enough for fibers.
#pragma once

#include <boost/interprocess/mapped_region.hpp>

#include "explore/native/machine.hpp"

namespace atomverify {

/// What a copy costs, in accesses.
inline constexpr std::uint64_t copy_effort = 4000;

/// Memory that a copy writes and the original then reads, also if the copy did not get to its end.
class Tape {
 public:
  Tape();

  void clear() {
    written() = 0;
    read_ = 0;
  }
  [[nodiscard]] bool at_end() const { return read_ == written(); }

  template <class T>
  void put(const T& value) {
    put_bytes(std::as_bytes(std::span(&value, 1)));
  }
  template <class Range>
  void put_all(const Range& values) {
    put(values.size());
    put_bytes(std::as_bytes(std::span(values)));
  }

  /// A code means nothing in another process, so a struct goes as its bytes.
  void put_outcome(const Scenario& scenario, const Outcome& outcome);
  Outcome get_outcome(const Scenario& scenario);

  template <class T>
  T get() {
    T value{};
    get_bytes(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  template <class Range>
  void get_all(Range& values) {
    values.resize(get<std::size_t>());
    get_bytes(std::as_writable_bytes(std::span(values)));
  }

 private:
  [[nodiscard]] std::size_t& written() const {
    return *static_cast<std::size_t*>(memory_.get_address());
  }
  [[nodiscard]] std::span<std::byte> bytes(std::size_t from, std::size_t count) const;
  void put_bytes(std::span<const std::byte> given);
  void get_bytes(std::span<std::byte> wanted);

  boost::interprocess::mapped_region memory_;
  std::size_t read_ = 0;
};

/// Waits for the copy, and returns whether `work` came to its end.
bool try_in_copy(const std::function<void()>& work);

/// If the subject ends the copy, this process ends in the same way, for its supervisor to see.
void run_in_copy(const std::function<void()>& work);

/// A copy is ended once it has used so much more CPU time.
void limit_cpu_time(Seconds limit);

/// Each run starts from the subject as it is now. The copy's scheduler is lost with it, so the
/// original one is then put through the same questions and answers.
class CopyingMachine final : public Machine {
 public:
  CopyingMachine(NativeMachine& machine, const Scenario& scenario, RunOptions options);

  RunEnd run(Scheduler& scheduler) override;
  [[nodiscard]] const Outcome& outcome() const override { return outcome_; }
  [[nodiscard]] const Schedule& schedule() const override { return schedule_; }
  [[nodiscard]] bool commute(Choice first, Choice second) const override;
  [[nodiscard]] bool is_redundant() const override;

  [[nodiscard]] bool has_blind_spot() const { return has_blind_spot_; }

 private:
  class Recorder;

  bool recorded(bool answer) const;

  NativeMachine& machine_;
  const Scenario& scenario_;
  RunOptions options_;
  mutable Tape tape_;
  bool is_copy_ = false;
  bool has_blind_spot_ = false;
  Outcome outcome_;
  Schedule schedule_;
};

}  // namespace atomverify
