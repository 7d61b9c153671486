// What the lanes of a PTX run do, in the terms of the memory model (explore/memory/weak.hpp).
//
// That model is C++'s. Where PTX differs, the lanes are given the stronger meaning, which loses
// weak outcomes but adds none:
//
// - No write ends a release sequence. In PTX a release also reaches through a later store of its
//   thread, and an acquire through an earlier load (ISA 8.8). A `cas` that fails and a `red` are
//   updates like any other.
// - A weak or volatile access is relaxed at system scope. A cluster is one block.
// - The lanes of a `.sync` instruction each update one location, twice over. For `bar.warp.sync`
//   they release and acquire. Shuffles and votes order nothing but the fences around them.
// - A warp that runs in step is one thread.
#pragma once

#include "explore/memory/weak.hpp"
#include "explore/ptx/interner.hpp"
#include "ptx/instruction.hpp"

namespace atomverify::ptx {

/// Of an access, a fence or a `.sync` instruction.
Ordering ordering_of(const Instruction& instruction);

enum class MoveKind : std::uint8_t {
  load,
  store,
  update,
  fence,
  order_everything,
  watched_write,  ///< Stands just before the write that a read is to miss.
  end_of_choice,  ///< `thread` has a bit for each that has yet to finish.
};

struct Move {
  MoveKind kind{};
  std::uint8_t thread = 0;
  Ordering ordering;
  /// For a write that changed memory, the memory that it found.
  std::optional<Id> replaced;
  Location location;

  bool operator==(const Move& other) const;
};

/// The states of the model while it watches one write, numbered. They hold no values and, if the
/// locations are renumbered from 0, no addresses. So all scenarios share a few, and a move that any
/// of them has made costs one look-up.
class ModelStates {
 public:
  /// No write is watched, or none can be missed any more.
  Id idle(const WeakMemory::Blocks& blocks) { return intern(WeakMemory(blocks)); }
  Id number_of(Move move);
  Id after(Id state, Id move);

  /// Whether the thread's load of the watched location may miss the write.
  [[nodiscard]] bool may_miss(Id state, unsigned thread, Location watched) const;
  /// Roughly what the states take.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  Id intern(const WeakMemory& model);

  Interner<WeakMemory> states_;
  Interner<Move> moves_;
  /// For each state and move.
  std::vector<std::vector<std::optional<Id>>> successors_;
  std::size_t bytes_ = 0;
};

}  // namespace atomverify::ptx
