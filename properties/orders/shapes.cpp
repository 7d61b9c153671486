#include "orders/shapes.hpp"

#include <algorithm>

#include "generators/suitability.hpp"
#include "model/fields.hpp"
#include "oracle/semantics.hpp"
#include "orders/judge.hpp"

namespace atomverify {

constexpr std::uint8_t second_cell = block_size / 2;
constexpr std::uint8_t third_cell = second_cell + 4;

/// A step that has yet to get its operands.
struct LitmusPart {
  Step step;
  /// Whether it changes its cell in the forbidden outcome.
  bool writes = false;
  std::optional<Guarantee> supplies;
  /// In that outcome, the steps on one cell come in rising turns.
  int turn = 0;

  [[nodiscard]] LitmusPart at(std::uint8_t offset, int own_turn) const {
    LitmusPart placed = *this;
    placed.step.offset = step.operation == Operation::fence ? block_size - 1 : offset;
    placed.turn = own_turn;
    return placed;
  }
};

namespace {

using Part = LitmusPart;
/// In program order.
using Parts = std::vector<Part>;

Part by_bystander(Operation operation, MemoryOrder order = MemoryOrder::relaxed,
                  const Step& like = {.type = ValueType::u32}) {
  return {{.entry = bystander,
           .operation = operation,
           .type = operation == Operation::fence ? ValueType::u8 : like.type,
           .form = operation == Operation::load ? Form::old_value : Form::nothing,
           .custom = like.custom,
           .order = order},
          operation == Operation::store};
}

/// Finds small operands with which each step does what its part says, and the outcome tells so.
class LitmusOperands {
 public:
  LitmusOperands(const Litmus& litmus, const std::vector<Parts>& threads) {
    test_.scenario.litmus = litmus;
    for (std::uint8_t thread = 0; const Parts& parts : threads) {
      for (const Part& part : parts) {
        if (part.step.operation != Operation::fence) {
          accesses_.push_back(parts_.size());
        }
        if (part.supplies) {
          test_.relies_on.emplace(part.step.entry, *part.supplies);
        }
        parts_.push_back(part);
        test_.scenario.steps.emplace_back(part.step).thread = thread;
      }
      ++thread;
    }
    test_.forbidden.replies.resize(parts_.size());
    // The subject's cell comes last, so that its operands are the first to be varied.
    std::ranges::stable_sort(accesses_, {}, [&](std::size_t each) {
      return std::pair(-parts_[each].step.offset, parts_[each].turn);
    });
  }

  std::optional<LitmusTest> find() {
    // Values that never come back make a plainer proof, but a bool has too few.
    for (const bool fresh : {true, false}) {
      fresh_ = fresh;
      attempts_left_ = 12;
      if (choose(0, {})) {
        return test_;
      }
    }
    return std::nullopt;
  }

 private:
  /// `history` has the values of the previous access's cell.
  bool choose(std::size_t next, const std::vector<Bits>& history) {
    if (next == accesses_.size()) {
      --attempts_left_;
      return is_telling();
    }
    const Step& step = test_.scenario.steps[accesses_[next]];
    if (next > 0 && parts_[accesses_[next - 1]].step.offset == step.offset) {
      return choose_operands(next, history);
    }
    return std::ranges::any_of(std::array{0, 1, 6, 7}, [&](int number) {
      const Bits initial = number_for(step, number);
      test_.scenario.initial = step.cell().write(test_.scenario.initial, initial);
      return choose_operands(next, {initial});
    });
  }

  bool choose_operands(std::size_t next, const std::vector<Bits>& history) {
    const std::size_t index = accesses_[next];
    Step& step = test_.scenario.steps[index];
    const bool writes = parts_[index].writes;
    const Bits old = history.back();
    for (const Operands& operands : candidates_for(step, writes, history)) {
      step.operands = operands;
      const Effect effect = textbook_effect(step, old);
      const bool repeats = fresh_ && std::ranges::count(history, effect.stored) > 0;
      if (attempts_left_ <= 0 || writes != (effect.stored != old) ||
          (writes ? repeats : effect.swapped)) {
        continue;
      }
      test_.forbidden.replies[index] = reply_for(step, old, effect);
      test_.forbidden.final = step.cell().write(test_.forbidden.final, effect.stored);
      std::vector<Bits> longer = history;
      longer.insert(longer.end(), writes ? 1 : 0, effect.stored);
      if (choose(next + 1, longer)) {
        return true;
      }
    }
    return false;
  }

  static std::vector<Operands> candidates_for(const Step& step, bool writes,
                                              const std::vector<Bits>& history) {
    const int operands = operand_count(step.operation);
    if (operands == 0) {
      return {{}};
    }
    std::vector<Operands> candidates;
    // That a CAS failed tells most if it expected the value before.
    if (is_cas(step.operation) && !writes && history.size() > 1) {
      candidates.push_back({history[history.size() - 2], number_for(step, 9)});
    }
    for (const int number : {1, 2, 3, 4, 6, 7, 9, 0}) {
      const Bits value = number_for(step, number);
      if (operands == 2) {
        candidates.push_back({history.back(), value});
        candidates.push_back({value, number_for(step, 9)});
      } else if (writes || value != history.back()) {
        candidates.push_back({value});
      }
    }
    return candidates;
  }

  [[nodiscard]] bool is_telling() const {
    // In every order, an adapter's own operation must stay within its domain.
    const std::vector<Step>& steps = test_.scenario.steps;
    if (std::ranges::any_of(steps, is_user_defined, &Step::operation)) {
      Scenario calls = test_.scenario;
      std::erase_if(calls.steps, [](const Step& step) {
        return step.entry == bystander || step.operation == Operation::fence;
      });
      if (!is_portable(calls)) {
        return false;
      }
    }
    return forbidding_axiom(test_.scenario, test_.forbidden).has_value();
  }

  LitmusTest test_;
  /// One for each step.
  Parts parts_;
  /// The steps other than fences, by cell and turn.
  std::vector<std::size_t> accesses_;
  bool fresh_ = true;
  int attempts_left_ = 0;
};

/// `relay` updates the flag between the two, on a thread of its own if `apart`.
std::vector<Parts> message_threads(const Parts& sender, const Parts& receiver,
                                   const std::optional<Part>& relay = {}, bool apart = false) {
  std::vector<Parts> threads(apart ? 3 : 2);
  threads.front().push_back(by_bystander(Operation::store).at(second_cell, 1));
  for (const Part& part : sender) {
    threads.front().push_back(part.at(0, 0));
  }
  if (relay) {
    threads[1].push_back(relay->at(0, 1));
  }
  for (const Part& part : receiver) {
    threads.back().push_back(part.at(0, 2));
  }
  threads.back().push_back(by_bystander(Operation::load).at(second_cell, 0));
  return threads;
}

/// Each thread writes a cell, and then comes to the other's too early. Thread 1 ends in a read.
std::vector<Parts> crossing_threads(std::vector<Parts> threads) {
  for (std::size_t thread = 0; thread < 2; ++thread) {
    for (Part& part : threads[thread]) {
      const bool is_first = &part == &threads[thread].front();
      part = part.at(is_first == (thread == 0) ? 0 : second_cell, is_first ? 1 : 0);
    }
  }
  return threads;
}

}  // namespace

/// Gathers the tests of one entry.
class Shapes::Drafts {
 public:
  Drafts(const Shapes& shapes, EntryIndex entry)
      : shapes_(shapes), entries_(shapes.entries_), entry_(entry) {}

  std::vector<LitmusTest> tests;

  void draft_release() {
    const Part own = part(entry_, Guarantee::release);
    if (!entries_[entry_].is_fence()) {
      send_from({own});
      add_sequence(own, best(partners(updates), Guarantee::relay));
      return;
    }
    for (const EntryIndex fence : fences(acquires)) {
      add_message({own, by_bystander(Operation::store)},
                  {by_bystander(Operation::load), part(fence, Guarantee::acquire)});
    }
    add_some(2, partners(acquiring), [&](EntryIndex reader) {
      const auto writer = best(Drafts(shapes_, reader).partners(can_write), Guarantee::relay);
      return writer && add_message({own, *writer}, {part(reader, Guarantee::acquire)});
    });
  }

  void draft_acquire(Guarantee guarantee) {
    const Part own = part(entry_, guarantee);
    if (!entries_[entry_].is_fence()) {
      receive_by({own});
      return;
    }
    for (const EntryIndex fence : fences(releases)) {
      add_message({part(fence, Guarantee::release), by_bystander(Operation::store)},
                  {by_bystander(Operation::load), own});
    }
    add_some(2, partners(releasing), [&](EntryIndex writer) {
      const auto reader = best(Drafts(shapes_, writer).partners(tells_read), Guarantee::relay);
      return reader && add_message({part(writer, Guarantee::release)}, {*reader, own});
    });
  }

  void draft_relay() {
    const Entry& entry = entries_[entry_];
    const Part own = part(entry_, Guarantee::relay);
    if (const auto head = best(partners(releasing), Guarantee::release); head && updates(entry)) {
      add_sequence(*head, own);
    }
    if (entry.order != MemoryOrder::relaxed) {
      return;
    }
    if (const auto fence = best(fences(releases), Guarantee::release); fence && can_write(entry)) {
      send_from({*fence, own});
    }
    if (const auto fence = best(fences(acquires), Guarantee::acquire); fence && tells_read(entry)) {
      receive_by({own, *fence});
    }
  }

  void draft_seq_cst() {
    const Entry& entry = entries_[entry_];
    const Part own = part(entry_, Guarantee::seq_cst);
    if (entry.is_fence()) {
      const Parts thread{by_bystander(Operation::store), own, by_bystander(Operation::load)};
      add_crossing({thread, thread});
      return;
    }
    const auto write =
        best(partners([](const Entry& each) { return is_sc(each) && can_write(each); }),
             Guarantee::seq_cst);
    auto read = best(partners([](const Entry& each) { return is_sc(each) && can_keep(each); }),
                     Guarantee::seq_cst);
    if (write && read) {
      read->writes = false;
      cross_with(own, *write, entry.operation == Operation::load ? own : *read, own);
    }
  }

  void draft_isolated(Guarantee guarantee) {
    using enum MemoryOrder;
    const bool is_fence = entries_[entry_].is_fence();
    Part own = part(entry_, guarantee);
    own.step.order = guarantee == Guarantee::release   ? release
                     : guarantee == Guarantee::seq_cst ? seq_cst
                                                       : acquire;
    const Step like = is_fence ? Step{.type = ValueType::u32} : own.step;
    const Part store = by_bystander(Operation::store, relaxed, like);
    const Part load = by_bystander(Operation::load, relaxed, like);
    const Part fence = by_bystander(Operation::fence, seq_cst);
    // The library's own accesses come first, in case it takes locks.
    const auto pair_up = [&](bool (*suits)(const Entry&), const Part& stand_in, auto add_with) {
      std::vector<EntryIndex> others = is_fence ? std::vector<EntryIndex>{} : partners(suits);
      std::erase_if(others,
                    [&](EntryIndex each) { return shapes_.standings_[each] != Standing::sound; });
      add_some(1, others, [&](EntryIndex other) {
        Part partner = part(other, Guarantee::relay);
        partner.step.order = relaxed;
        return add_with(partner);
      });
      if (tests.empty()) {
        add_with(stand_in);
      }
    };
    if (guarantee == Guarantee::release) {
      pair_up(tells_read, load, [&](const Part& reader) {
        return add_message(is_fence ? Parts{own, store} : Parts{own}, {reader, fence});
      });
    } else if (guarantee != Guarantee::seq_cst) {
      pair_up(can_write, store, [&](const Part& writer) {
        return add_message({fence, writer}, is_fence ? Parts{load, own} : Parts{own});
      });
    } else if (is_fence) {
      add_crossing({{store, own, load}, {store, fence, load}});
    } else {
      const Part write = by_bystander(Operation::store, seq_cst, like);
      const Part read = by_bystander(Operation::load, seq_cst, like);
      cross_with(own, write, own.step.operation == Operation::load ? own : read, write);
    }
  }

  void draft_control() {
    Part own = part(entry_, Guarantee::relay);
    own.supplies.reset();
    const Part store = by_bystander(Operation::store);
    const Part load = by_bystander(Operation::load);
    add({Shape::message_passing, true},
        {{store.at(second_cell, 1), own.at(0, 0), store.at(third_cell, 0)},
         {load.at(third_cell, 1), load.at(second_cell, 0)}});
  }

 private:
  static bool can_write(const Entry& entry) { return entry.operation != Operation::load; }
  static bool can_read(const Entry& entry) { return entry.operation != Operation::store; }
  static bool updates(const Entry& entry) { return can_read(entry) && can_write(entry); }
  static bool releasing(const Entry& entry) { return can_write(entry) && releases(entry.order); }
  static bool acquiring(const Entry& entry) { return can_read(entry) && acquires(entry.order); }
  static bool is_sc(const Entry& entry) { return entry.order == MemoryOrder::seq_cst; }
  static bool can_keep(const Entry& entry) {
    return entry.operation == Operation::load || may_skip_write(entry.operation);
  }
  /// A void update may be PTX's `red`, for which no fence acquires.
  static bool tells_read(const Entry& entry) {
    return can_read(entry) && entry.form != Form::nothing;
  }

  [[nodiscard]] Part part(EntryIndex entry, Guarantee supplies) const {
    return {step_of(entries_, entry, 0, 0),
            can_write(entries_[entry]) && supplies != Guarantee::acquire_unchanged, supplies};
  }

  [[nodiscard]] std::optional<Part> best(const std::vector<EntryIndex>& ranking,
                                         Guarantee supplies) const {
    return ranking.empty() ? std::nullopt : std::optional(part(ranking.front(), supplies));
  }

  /// The plainest and weakest first: they make the simplest proof, and hide the least.
  template <class Predicate>
  [[nodiscard]] std::vector<EntryIndex> ranked(Predicate suits) const {
    std::vector<EntryIndex> found;
    for (EntryIndex each = 0; const Entry& entry : entries_) {
      if (shapes_.standings_[each] != Standing::absent && suits(entry) &&
          shapes_.has_room_for(each)) {
        found.push_back(each);
      }
      ++each;
    }
    std::ranges::stable_sort(found, {}, [&](EntryIndex each) {
      const Entry& entry = entries_[each];
      return std::tuple(shapes_.standings_[each], updates(entry), !reveals_value(entry.form),
                        each != entry_, entry.order);
    });
    return found;
  }

  /// Accesses of the entry's type; for a fence, of any.
  [[nodiscard]] std::vector<EntryIndex> partners(bool (*suits)(const Entry&)) const {
    const Entry& own = entries_[entry_];
    return ranked([&](const Entry& each) {
      return !each.is_fence() && (own.is_fence() || each.cxx_type == own.cxx_type) && suits(each);
    });
  }

  [[nodiscard]] std::vector<EntryIndex> fences(bool (*suits)(MemoryOrder)) const {
    return ranked([&](const Entry& each) { return each.is_fence() && suits(each.order); });
  }

  /// Tries the partners in turn, until so many have made a test.
  template <class Add>
  static void add_some(int wanted, const std::vector<EntryIndex>& ranking, Add add_with) {
    for (auto each = ranking.begin(); each != ranking.end() && wanted > 0; ++each) {
      wanted -= add_with(*each) ? 1 : 0;
    }
  }

  bool add(Litmus litmus, const std::vector<Parts>& threads) {
    litmus.on_ptx = shapes_.on_ptx_;
    std::optional<LitmusTest> test = LitmusOperands(litmus, threads).find();
    if (test) {
      tests.push_back(std::move(*test));
    }
    return test.has_value();
  }

  bool add_message(const Parts& sender, const Parts& receiver) {
    return add({Shape::message_passing}, message_threads(sender, receiver));
  }

  void add_crossing(const std::vector<Parts>& threads) {
    const bool races = threads.front().back().writes;
    add({races ? Shape::write_race : Shape::store_buffering}, crossing_threads(threads));
  }

  void send_from(const Parts& sender) {
    add_some(2, partners(acquiring), [&](EntryIndex reader) {
      return add_message(sender, {part(reader, Guarantee::acquire)});
    });
    if (const auto fence = best(fences(acquires), Guarantee::acquire)) {
      add_some(1, partners(tells_read), [&](EntryIndex reader) {
        return add_message(sender, {part(reader, Guarantee::relay), *fence});
      });
    }
  }

  void receive_by(const Parts& receiver) {
    add_some(2, partners(releasing), [&](EntryIndex writer) {
      return add_message({part(writer, Guarantee::release)}, receiver);
    });
    if (const auto fence = best(fences(releases), Guarantee::release)) {
      add_some(1, partners(can_write), [&](EntryIndex writer) {
        return add_message({*fence, part(writer, Guarantee::relay)}, receiver);
      });
    }
  }

  void add_sequence(const Part& head, const std::optional<Part>& relay) {
    const auto reader = best(partners(acquiring), Guarantee::acquire);
    for (const bool apart : {false, true}) {
      if (relay && reader && (!apart || shapes_.threads_ > 2)) {
        add({Shape::release_sequence}, message_threads({head}, {*reader}, relay, apart));
      }
    }
  }

  /// Puts `own` in each place that it can take. Where it writes first, `opposite` does so too.
  void cross_with(const Part& own, const Part& write, const Part& read, const Part& opposite) {
    const Entry& entry = entries_[entry_];
    if (can_write(entry)) {
      add_crossing({{own, read}, {opposite, read}});
      // In PTX the fence that makes an access seq_cst comes before it.
      add_crossing({{write, own}, {write, read}});
    }
    if (can_keep(entry)) {
      Part keeping = own;
      keeping.writes = false;
      add_crossing({{write, keeping}, {write, read}});
    }
  }

  const Shapes& shapes_;
  const Entries& entries_;
  EntryIndex entry_;
};

Shapes::Shapes(const Entries& entries, std::span<const EntryIndex> partners, int threads,
               bool on_ptx)
    : entries_(entries),
      standings_(entries.size(), Standing::absent),
      threads_(threads),
      on_ptx_(on_ptx) {
  for (const EntryIndex entry : partners) {
    standings_.at(entry) = Standing::sound;
  }
}

void Shapes::lower(EntryIndex entry, Standing standing) {
  standings_.at(entry) = std::max(standings_.at(entry), standing);
}

bool Shapes::has_room_for(EntryIndex entry) const {
  return size_of(entries_.at(entry).type) <= second_cell && !entries_[entry].is_coded();
}

std::vector<LitmusTest> Shapes::tests_of(EntryIndex entry, Guarantee guarantee) const {
  Drafts drafts(*this, entry);
  switch (guarantee) {
    case Guarantee::relay: drafts.draft_relay(); break;
    case Guarantee::release: drafts.draft_release(); break;
    case Guarantee::acquire:
    case Guarantee::acquire_unchanged: drafts.draft_acquire(guarantee); break;
    case Guarantee::seq_cst: drafts.draft_seq_cst(); break;
  }
  return std::move(drafts.tests);
}

std::vector<LitmusTest> Shapes::isolating(EntryIndex entry, Guarantee guarantee) const {
  Drafts drafts(*this, entry);
  if (guarantee != Guarantee::relay) {
    drafts.draft_isolated(guarantee);
  }
  return std::move(drafts.tests);
}

std::optional<LitmusTest> Shapes::control_around(EntryIndex entry) const {
  Drafts drafts(*this, entry);
  drafts.draft_control();
  return drafts.tests.empty() ? std::nullopt : std::optional(std::move(drafts.tests.front()));
}

Scenario control_of(Shape shape) {
  const Part store = by_bystander(Operation::store);
  const Part load = by_bystander(Operation::load);
  const std::vector<Parts> threads =
      shape <= Shape::release_sequence
          ? message_threads({store}, {load})
          : crossing_threads({{store, shape == Shape::write_race ? store : load}, {store, load}});
  return LitmusOperands({shape, true}, threads).find().value().scenario;
}

}  // namespace atomverify
