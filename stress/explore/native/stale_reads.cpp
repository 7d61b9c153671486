#include "explore/native/stale_reads.hpp"

namespace atomverify {
namespace {

std::size_t pieces_of(AccessKind action, Location location) {
  return is_plain(action) && location.size > sizeof(Bits) && location.size <= max_type_size
             ? (location.size + sizeof(Bits) - 1) / sizeof(Bits)
             : 1;
}

Location piece_of(AccessKind action, Location location, std::size_t index) {
  const std::size_t skipped = index * sizeof(Bits);
  return pieces_of(action, location) == 1
             ? location
             : location_of(bytes_at(location) + skipped,
                           std::min(location.size - skipped, sizeof(Bits)));
}

}  // namespace

// On the host all threads are as near to each other as can be. Under emulation each has a block to
// itself, and the stand-in headers leave out any fence of a narrower scope. So no scope gets here.
void StaleReads::start_run(MemoryModel model) {
  model_ = model;
  following_ = model != MemoryModel::sc;
  spoilt_ = false;
  memory_.clear();
}

bool StaleReads::orders_everything(const Access& access) const {
  return is_plain(access.action) ? access.is_volatile && model_ == MemoryModel::native
                                 : !access.order && !access.is_lock();
}

StaleReads::Offer StaleReads::offer_for(int thread, const Access& access) const {
  Offer offer;
  if (!only_reads(access.action) || orders_everything(access)) {
    return offer;
  }
  const Ordering ordering{access.order.value_or(MemoryOrder::relaxed)};
  for (std::size_t i = 0; i < pieces_of(access.action, access.location) && offer.values.empty();
       ++i) {
    offer.piece = piece_of(access.action, access.location, i);
    offer.values = memory_.stale_values(thread, offer.piece, ordering, newest(offer.piece));
  }
  offer.values.resize(std::min(offer.values.size(), most_values));
  return offer;
}

void StaleReads::begin(int thread, const Access& access, Bits before, bool fails_spuriously) {
  if (!following_) {
    return;
  }
  models_differ_ = models_differ_ || access.is_volatile;
  AccessKind action = access.action;
  MemoryOrder order = access.order.value_or(MemoryOrder::relaxed);
  if (action == AccessKind::cas && access.order &&
      (fails_spuriously || before != access.operands.a)) {
    action = AccessKind::load;
    order = access.failure_order;
  }
  open_ = {thread, action, access.location, {order}, orders_everything(access), {before}};
  if (const std::size_t pieces = pieces_of(action, access.location); pieces > 1) {
    for (std::size_t i = 0; i < pieces; ++i) {
      open_->before.at(i) = newest(piece_of(action, access.location, i));
    }
  }
}

void StaleReads::inject(int thread, const Access& access, std::size_t which) {
  const auto [piece, values] = offer_for(thread, access);
  following_ = false;
  injected_ = {piece, values.at(which), newest(piece)};
  restore(piece, values.at(which));
}

void StaleReads::finish() {
  follow_open_access();
  if (injected_) {
    if (newest(injected_->location) == injected_->stale) {
      restore(injected_->location, injected_->newest);
    } else {
      spoilt_ = true;
    }
    injected_.reset();
  }
}

void StaleReads::follow_open_access() {
  if (!open_) {
    return;
  }
  const auto& [thread, action, location, ordering, orders_all, before] = *open_;
  // Both for what the access passes on, and for what it learns.
  if (orders_all) {
    memory_.order_everything(thread);
  }
  switch (action) {
    case AccessKind::read:
    case AccessKind::load: memory_.read(thread, location, ordering); break;
    case AccessKind::write:
    case AccessKind::store:
      for (std::size_t i = 0; i < pieces_of(action, location); ++i) {
        const Location piece = piece_of(action, location, i);
        memory_.store(thread, piece, ordering, before.at(i), newest(piece));
      }
      break;
    // No read of a lock's mirror is stale, so what it holds is left out.
    case AccessKind::lock: memory_.update(thread, location, {MemoryOrder::acquire}, 0, 0); break;
    case AccessKind::unlock: memory_.update(thread, location, {MemoryOrder::release}, 0, 0); break;
    default: memory_.update(thread, location, ordering, before.front(), newest(location));
  }
  if (orders_all) {
    memory_.order_everything(thread);
  }
  open_.reset();
}

void StaleReads::fence(int thread, MemoryOrder order) {
  if (following_) {
    follow_open_access();
    memory_.fence(thread, {order});
  }
}

void StaleReads::compiler_barrier(int thread) {
  models_differ_ = true;
  if (following_ && model_ == MemoryModel::native) {
    follow_open_access();
    memory_.order_everything(thread);
  }
}

/// Its own accesses may put any write into its past, so the model has to start afresh.
void StaleReads::unseen_code() {
  spoilt_ = spoilt_ || injected_.has_value();
  if (following_) {
    follow_open_access();
    memory_.clear();
  }
}

bool StaleReads::passes_on_order(int thread, const Access& access) const {
  return following_ && !only_reads(access.action) &&
         (access.action != AccessKind::cas || newest(access.location) == access.operands.a) &&
         memory_.passes_on_order(thread, {access.order.value_or(MemoryOrder::seq_cst)});
}

}  // namespace atomverify
