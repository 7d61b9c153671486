// What the axioms of a memory model allow a small program to do. It tries every candidate
// execution, and shares nothing with the explorer's operational model, so each checks the other.
//
// C++ is RC11 (Lahav et al., "Repairing Sequential Consistency in C/C++11"), in which two events
// synchronise only if the scope of each includes the other's thread. PTX is the "Memory Consistency
// Model" chapter of its ISA, without proxies and barriers.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "model/names.hpp"

namespace atomverify {
namespace axioms {

enum class Model : std::uint8_t {
  rc11,
  /// RC11 with C++20's release sequences, which only updates continue, and with load buffering.
  cxx20,
  /// A seq_cst access stands for `fence.sc` and the access, as in libcu++.
  ptx,
};

enum class Reach : std::uint8_t { block, device, system };

enum class Kind : std::uint8_t { load, store, update, fence };

using Value = std::uint64_t;

struct Instruction {
  Kind kind{};
  int location = 0;
  MemoryOrder order{};
  Reach scope = Reach::system;
  /// What a store writes.
  Value value = 0;
  /// What an update writes after reading a value. If nothing, it is a load with `failure_order`.
  std::function<std::optional<Value>(Value)> effect;
  MemoryOrder failure_order{};
  /// An update that may write nothing for no reason.
  bool may_fail = false;
  /// Not atomic; in PTX, weak. A race is not undefined here: the read takes some write.
  bool plain = false;
  /// PTX's `red`, which takes no part in acquiring.
  bool reduction = false;
};

/// The order of a CAS that fails, as C++ derives it.
constexpr MemoryOrder on_failure(MemoryOrder order) {
  return order == MemoryOrder::acq_rel   ? MemoryOrder::acquire
         : order == MemoryOrder::release ? MemoryOrder::relaxed
                                         : order;
}

Instruction load(int location, MemoryOrder order, Reach scope = Reach::system);
Instruction store(int location, Value value, MemoryOrder order, Reach scope = Reach::system);
Instruction update(int location, std::function<std::optional<Value>(Value)> effect,
                   MemoryOrder order, Reach scope = Reach::system);
Instruction fetch_add(int location, Value addend, MemoryOrder order, Reach scope = Reach::system);
Instruction exchange(int location, Value value, MemoryOrder order, Reach scope = Reach::system);
Instruction cas(int location, Value expected, Value desired, MemoryOrder order,
                Reach scope = Reach::system);
Instruction fence(MemoryOrder order, Reach scope = Reach::system);

struct Thread {
  std::vector<Instruction> code;
  int block = 0;
  int device = 0;
};

/// The cost grows with the factorial of the writes to one location: ten instructions are many, and
/// more than 21 are refused.
struct Program {
  /// One for each location.
  std::vector<Value> initial;
  std::vector<Thread> threads;
};

struct Result {
  /// For each instruction, thread after thread: what it read, or 0.
  std::vector<Value> reads;
  std::vector<bool> wrote;
  /// For each location.
  std::vector<Value> final;

  auto operator<=>(const Result&) const = default;
};

/// In the order in which they are checked.
enum class Axiom : std::uint8_t {
  values,  ///< A read takes what some write wrote.
  no_thin_air,
  atomicity,
  coherence,  ///< No access contradicts happens-before; PTX calls it causality.
  sequential_consistency,
};

std::set<Result> allowed_results(const Program& program, Model model);

bool allows(const Program& program, Model model, const std::vector<Value>& reads,
            const std::vector<Value>& final);

/// Nothing if the model allows a result that `matches`. Otherwise the axiom broken by the matching
/// execution that keeps the most.
std::optional<Axiom> broken_axiom(const Program& program, Model model,
                                  const std::function<bool(const Result&)>& matches);

}  // namespace axioms

template <>
struct Naming<axioms::Axiom> {
  static constexpr std::array names{"values", "no-thin-air", "atomicity", "coherence",
                                    "sequential-consistency"};
};

}  // namespace atomverify
