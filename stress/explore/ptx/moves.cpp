#include "explore/ptx/moves.hpp"

#include <tuple>

namespace atomverify::ptx {
namespace {

/// The model logs only a write that changes a value, so all others are given none.
constexpr Bits unwatched_value = 0;
constexpr Bits watched_value = 1;

void apply(const Move& move, WeakMemory& model) {
  switch (move.kind) {
    case MoveKind::load: model.read(move.thread, move.location, move.ordering); break;
    case MoveKind::store:
      model.store(move.thread, move.location, move.ordering, unwatched_value, unwatched_value);
      break;
    case MoveKind::update:
    case MoveKind::watched_write:
      model.update(move.thread, move.location, move.ordering, unwatched_value,
                   move.kind == MoveKind::update ? unwatched_value : watched_value);
      break;
    case MoveKind::fence: model.fence(move.thread, move.ordering); break;
    case MoveKind::order_everything: model.order_everything(move.thread); break;
    case MoveKind::end_of_choice: model.normalise(move.thread); break;
  }
}

}  // namespace

Ordering ordering_of(const Instruction& instruction) {
  if (instruction.opcode == Opcode::warp_barrier) {
    return {MemoryOrder::acq_rel, Scope::block};
  }
  const Qualifiers& qualifiers = instruction.qualifiers;
  const MemoryOrder order = qualifiers.has("sc")        ? MemoryOrder::seq_cst
                            : qualifiers.has("acq_rel") ? MemoryOrder::acq_rel
                            : qualifiers.has("acquire") ? MemoryOrder::acquire
                            : qualifiers.has("release") ? MemoryOrder::release
                                                        : MemoryOrder::relaxed;
  // There is one device, and the host takes no part.
  return {order, qualifiers.has("cta cluster") ? Scope::block : Scope::system};
}

bool Move::operator==(const Move& other) const {
  const auto members = [](const Move& move) {
    return std::tie(move.kind, move.thread, move.ordering.order, move.ordering.scope, move.replaced,
                    move.location);
  };
  return members(*this) == members(other);
}

Id ModelStates::number_of(Move move) {
  move.replaced.reset();
  Hasher hasher;
  hasher.add(move.location.address << 8 | move.location.size);
  hasher.add(static_cast<Word>(move.kind) << 16 | static_cast<Word>(move.ordering.order) << 8 |
             move.thread);
  return moves_.intern(move, hasher);
}

Id ModelStates::after(Id state, Id move) {
  if (const std::size_t known = successors_[state].size(); move >= known) {
    successors_[state].resize(move + 1);
    bytes_ += (move + 1 - known) * sizeof(std::optional<Id>);
  }
  if (const std::optional<Id> successor = successors_[state][move]) {
    return *successor;
  }
  WeakMemory model = states_[state];
  apply(moves_[move], model);
  const Id successor = intern(model);
  successors_[state][move] = successor;
  return successor;
}

bool ModelStates::may_miss(Id state, unsigned thread, Location watched) const {
  return !states_[state].stale_values(static_cast<int>(thread), watched, {}, watched_value).empty();
}

Id ModelStates::intern(const WeakMemory& model) {
  Hasher hasher;
  hasher.add(hash_value(model));
  const Id id = states_.intern(model, hasher);
  if (id == successors_.size()) {
    successors_.emplace_back();
    bytes_ += 2 * sizeof model;
  }
  return id;
}

}  // namespace atomverify::ptx
