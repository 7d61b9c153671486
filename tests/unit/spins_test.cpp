#include "explore/native/spins.hpp"

#include <array>

#include "support/catch.hpp"

namespace atomverify::testing {
namespace {

/// One thread's call, told to a detector as the machine would tell it.
class WatchedCall {
 public:
  /// Reads `word` at an instruction, and leaves `stored` there, if any.
  void perform(std::size_t instruction, unsigned& word, std::optional<unsigned> stored = {}) {
    const Access access = approach(instruction, word, stored);
    trace_.emplace_back(access, word, stored.value_or(word), 0);
    detector.add(trace_.size() - 1);
    word = stored.value_or(word);
  }

  bool spins_at(std::size_t instruction, unsigned& word, std::optional<unsigned> stored = {}) {
    approach(instruction, word, stored);
    return detector.is_spinning();
  }

  Access approach(std::size_t instruction, unsigned& word, std::optional<unsigned> stored = {}) {
    static constexpr std::array<char, 4> code{};
    const Access access{.action = stored ? AccessKind::update : AccessKind::load,
                        .location = location_of(&word, sizeof(word)),
                        .code = &code.at(instruction),
                        .callers = callers,
                        .operands = {stored.value_or(0), 0}};
    detector.approach(access);
    return access;
  }

 private:
  Trace trace_;

 public:
  SpinDetector detector{trace_};
  std::uintptr_t callers = 0;
};

}  // namespace

TEST_CASE("A thread spins once it would repeat an iteration, until that is disturbed") {
  unsigned flag = 1;
  WatchedCall call;
  CHECK_FALSE(call.spins_at(0, flag));
  call.perform(0, flag);
  CHECK(call.spins_at(0, flag));
  flag = 0;
  CHECK_FALSE(call.detector.is_spinning());
  flag = 1;
  CHECK(call.detector.is_spinning());
}

TEST_CASE("Another instruction, address or caller is no repetition") {
  unsigned flag = 1;
  unsigned other = 1;
  WatchedCall call;
  call.perform(0, flag);
  CHECK_FALSE(call.spins_at(1, flag));
  CHECK_FALSE(call.spins_at(0, other));
  call.callers = 1;
  CHECK_FALSE(call.spins_at(0, flag));
}

TEST_CASE("An iteration that undoes its own writes is a spin") {
  unsigned first = 0;
  unsigned second = 1;
  WatchedCall call;
  call.perform(0, first, 1);
  call.perform(1, second, 1);
  call.perform(2, first, 0);
  CHECK(call.spins_at(0, first, 1));
  CHECK(call.detector.last_iteration().size() == 3);
  second = 0;
  CHECK_FALSE(call.detector.is_spinning());
  CHECK(call.detector.undisturbed().size() == 1);
}

TEST_CASE("A loop that counts in memory is a spin only after a few iterations") {
  unsigned flag = 1;
  unsigned count = 0;
  WatchedCall call;
  for (int iteration = 0; iteration < SpinDetector::busy_iterations; ++iteration) {
    CHECK_FALSE(call.spins_at(0, flag));
    call.perform(0, flag);
    call.perform(1, count, count + 1);
  }
  CHECK(call.spins_at(0, flag));
}

TEST_CASE("A retry with other operands is no spin, and a spin ends at a new access") {
  unsigned word = 1;
  WatchedCall call;
  call.perform(0, word, 1);
  CHECK_FALSE(call.spins_at(0, word, 2));
  const SpinDetector& detector = call.detector;
  CHECK(detector.repeated(detector.undisturbed(), call.approach(0, word, 1)) == 0U);
  CHECK_FALSE(detector.repeated(detector.undisturbed(), call.approach(1, word, 1)));
}

TEST_CASE("A spin's signature has what it found in the block, but not its ticket or its length") {
  unsigned cell = 0;
  const auto signature = [&](unsigned value, unsigned ticket, int iterations) {
    cell = value;
    WatchedCall call;
    call.perform(0, cell);
    for (int i = 0; i < iterations; ++i) {
      call.perform(1, ticket);
    }
    return call.detector.signature(location_of(&cell, sizeof(cell)));
  };
  CHECK(signature(5, 7, 1) == signature(5, 8, 3));
  CHECK(signature(5, 7, 1) != signature(6, 7, 1));
  CHECK(signature(5, 7, 1) != signature(5, 0, 1));
}

}  // namespace atomverify::testing
