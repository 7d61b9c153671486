// The litmus tests of claimed orders. Each has one outcome that the axioms forbid if every step
// keeps its claim, and allow if the entry under test lacks one guarantee:
//
//   message passing    data = 1; release(flag)  ||  acquire(flag) sees it; data is still 0
//   release sequence   the same, with an update of the flag in between
//   store buffering    write(x); read(y) misses ||  write(y); read(x) misses
//   write race         write(x); write(y) first ||  write(y) last; read(x) misses
//
// A release is also a fence before any write, and an acquire any read before a fence. The data is
// the bystander's. A cell that the subject touches is the subject's alone, since a library that
// takes locks promises no order against other code. Only the tests that isolate an entry break this
// rule, so they may tell who is to blame, but never that anyone is.
#pragma once

#include "orders/claims.hpp"

namespace atomverify {

struct LitmusTest {
  Scenario scenario;
  Outcome forbidden;
  /// What must hold for that outcome not to show.
  std::set<std::pair<EntryIndex, Guarantee>> relies_on;

  /// An update always reads the newest write in exploration, so the read that misses must be a
  /// load.
  [[nodiscard]] bool can_be_explored() const {
    return scenario.steps.back().operation == Operation::load;
  }
};

class Shapes {
 public:
  /// The worse an entry's standing, the later it is chosen as another's partner.
  enum class Standing : std::uint8_t { sound, unseen, absent };

  /// Entries other than `partners` start out absent.
  Shapes(const Entries& entries, std::span<const EntryIndex> partners, int threads, bool on_ptx);

  void lower(EntryIndex entry, Standing standing);
  [[nodiscard]] Standing standing_of(EntryIndex entry) const { return standings_.at(entry); }

  /// Whether the block holds a second cell beside the entry's.
  [[nodiscard]] bool has_room_for(EntryIndex entry) const;

  /// They rest on the adapter's claims alone. Empty if it has no partner.
  [[nodiscard]] std::vector<LitmusTest> tests_of(EntryIndex entry, Guarantee guarantee) const;

  /// The bystander supplies all other order, so they fail only if the entry lacks the guarantee.
  [[nodiscard]] std::vector<LitmusTest> isolating(EntryIndex entry, Guarantee guarantee) const;

  /// Message passing with the entry between the writes and no acquire, which no order can mend. If
  /// it never fails, the entry does something that a machine takes to order everything.
  [[nodiscard]] std::optional<LitmusTest> control_around(EntryIndex entry) const;

 private:
  class Drafts;

  const Entries& entries_;
  std::vector<Standing> standings_;
  int threads_;
  bool on_ptx_;
};

/// The shape in relaxed accesses of the bystander.
Scenario control_of(Shape shape);

}  // namespace atomverify
