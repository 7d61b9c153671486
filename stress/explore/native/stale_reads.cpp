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

void StaleReads::start_run(MemoryModel model) {
  model_ = model;
  following_ = model != MemoryModel::sc;
  spoilt_ = has_fenced_ = false;
  deeds_.clear();
  told_ = open_writes_ = 0;
}

bool StaleReads::orders_everything(const Access& access) const {
  return is_plain(access.action) ? access.is_volatile && model_ == MemoryModel::native
                                 : !access.order && !access.is_lock();
}

/// That takes a write by another thread, then an access by this one, and none to the location.
bool StaleReads::may_miss_a_write(int thread, Location location) const {
  bool has_moved = false;
  for (auto deed = deeds_.rbegin(); deed != deeds_.rend(); ++deed) {
    if (deed->thread == thread) {
      if (deed->location == location) {
        return false;
      }
      has_moved = true;
    } else if (has_moved && deed->before != deed->after && deed->location.overlaps(location)) {
      return true;
    }
  }
  return false;
}

// On the host all threads are as near to each other as can be. Under emulation each has a block to
// itself, and the stand-in headers leave out any fence of a narrower scope. So no scope gets here.
void StaleReads::catch_up() {
  if (told_ == 0) {
    memory_.clear();
  }
  for (; told_ < deeds_.size(); ++told_) {
    const auto& [kind, order, orders_all, thread, location, before, after] = deeds_[told_];
    if (orders_all) {
      memory_.order_everything(thread);
    }
    switch (kind) {
      case Deed::Kind::read: memory_.read(thread, location, {order}); break;
      case Deed::Kind::store: memory_.store(thread, location, {order}, before, after); break;
      case Deed::Kind::update: memory_.update(thread, location, {order}, before, after); break;
      case Deed::Kind::fence: memory_.fence(thread, {order});
    }
    if (orders_all) {
      memory_.order_everything(thread);
    }
  }
}

StaleReads::Offer StaleReads::offer_for(int thread, const Access& access) {
  Offer offer;
  if (orders_everything(access)) {
    return offer;
  }
  catch_up();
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
  const bool orders_all = orders_everything(access);
  has_fenced_ = has_fenced_ || orders_all || order == MemoryOrder::seq_cst;
  if (only_reads(action)) {
    deeds_.push_back({Deed::Kind::read, order, orders_all, thread, access.location});
  } else if (access.is_lock()) {
    // No read of a lock's mirror is stale, so what it holds is left out.
    order = action == AccessKind::lock ? MemoryOrder::acquire : MemoryOrder::release;
    deeds_.push_back({Deed::Kind::update, order, false, thread, access.location});
  } else {
    const bool stores = action == AccessKind::write || action == AccessKind::store;
    open_writes_ = pieces_of(action, access.location);
    for (std::size_t i = 0; i < open_writes_; ++i) {
      const Location piece = piece_of(action, access.location, i);
      deeds_.push_back({stores ? Deed::Kind::store : Deed::Kind::update, order, orders_all, thread,
                        piece, open_writes_ == 1 ? before : newest(piece)});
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
  close_writes();
  if (injected_) {
    if (newest(injected_->location) == injected_->stale) {
      restore(injected_->location, injected_->newest);
    } else {
      spoilt_ = true;
    }
    injected_.reset();
  }
}

void StaleReads::close_writes() {
  for (; open_writes_ > 0; --open_writes_) {
    Deed& write = deeds_[deeds_.size() - open_writes_];
    write.after = newest(write.location);
  }
}

void StaleReads::fence(int thread, MemoryOrder order) {
  if (following_) {
    close_writes();
    has_fenced_ = true;
    deeds_.push_back({Deed::Kind::fence, order, false, thread});
  }
}

void StaleReads::compiler_barrier(int thread) {
  models_differ_ = true;
  if (following_ && model_ == MemoryModel::native) {
    fence(thread, MemoryOrder::relaxed);
    deeds_.back().orders_everything = true;
  }
}

/// Its own accesses may put any write into its past, so the model has to start afresh.
void StaleReads::unseen_code() {
  spoilt_ = spoilt_ || injected_.has_value();
  deeds_.clear();
  told_ = open_writes_ = 0;
}

bool StaleReads::passes_on_order(const Access& access) const {
  return following_ && !only_reads(access.action) &&
         (has_fenced_ || releases(access.order.value_or(MemoryOrder::seq_cst))) &&
         (access.action != AccessKind::cas || newest(access.location) == access.operands.a);
}

}  // namespace atomverify
