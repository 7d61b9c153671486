// What marks a scenario as the test of a claimed order. See orders/shapes.hpp.
#pragma once

#include "model/entry.hpp"
#include "model/names.hpp"

namespace atomverify {

enum class Shape : std::uint8_t { message_passing, release_sequence, store_buffering, write_race };

template <>
struct Naming<Shape> {
  static constexpr std::array names{"message-passing", "release-sequence", "store-buffering",
                                    "write-race"};
};

/// The parts of an order, each of which has tests of its own.
enum class Guarantee : std::uint8_t {
  /// Of any order: an update continues a release sequence, and an access serves a fence.
  relay,
  release,
  acquire,
  /// Of a CAS that fails, and of a min or max that changes nothing.
  acquire_unchanged,
  seq_cst,
};

template <>
struct Naming<Guarantee> {
  static constexpr std::array names{"relay", "release", "acquire", "acquire-unchanged", "seq_cst"};
};

struct Litmus {
  Shape shape{};
  /// Nothing in it forbids the weak outcome. It is judged as if all were seq_cst, and catching it
  /// shows that such an outcome can be seen.
  bool is_control = false;
  /// Whether PTX's axioms must forbid an outcome too.
  bool on_ptx = false;
  /// Once it has failed: whose claim did not hold, and in what.
  EntrySet blamed;
  std::optional<Guarantee> lacking;
};
ATOMVERIFY_MEMBERS(Litmus, shape, is_control, on_ptx, blamed, lacking)

}  // namespace atomverify
