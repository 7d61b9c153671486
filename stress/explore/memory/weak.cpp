#include "explore/memory/weak.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "model/hashing.hpp"

namespace atomverify {
namespace {

/// Beyond these the model forgets writes, which no read then misses.
constexpr int logged_writes_per_thread = 64 / max_threads;
constexpr std::size_t most_followed_objects = 64;

}  // namespace

void WeakMemory::Message::operator|=(const Message& other) {
  device |= other.device;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    blocks[block] |= other.blocks[block];
  }
}

void WeakMemory::Past::operator|=(const Past& other) {
  writes |= other.writes;
  settled |= other.settled;
  seq_cst |= other.seq_cst;
}

WeakMemory::View WeakMemory::received(const Message& message, int thread, Scope scope) const {
  return message.blocks[blocks_[static_cast<std::size_t>(thread)]] |
         (scope == Scope::block ? 0 : message.device);
}

void WeakMemory::send(Message& message, int thread, Scope scope, View view) const {
  message.blocks[blocks_[static_cast<std::size_t>(thread)]] |= view;
  message.device |= scope == Scope::block ? 0 : view;
}

WeakMemory::View WeakMemory::writes_to(Location location) const {
  View writes = 0;
  for (const Write& write : log_) {
    writes |= write.location.overlaps(location) ? write.bit : 0;
  }
  return writes;
}

WeakMemory::Values WeakMemory::stale_values(int thread, Location location, Ordering ordering,
                                            Bits newest) const {
  const Thread& reader = threads_[static_cast<std::size_t>(thread)];
  View shown = reader.now | reader.past.settled;
  Values values;
  if ((reader.past.writes & ~shown) == 0 || location.size > sizeof(Bits)) {
    return values;
  }
  if (ordering.order == MemoryOrder::seq_cst) {
    shown |= received(reader.past.seq_cst, thread, ordering.scope);
  }
  Bits value = newest;
  for (auto write = log_.rbegin(); write != log_.rend(); ++write) {
    if (!write->location.overlaps(location)) {
      continue;
    }
    // Memory that holds anything else was written unseen.
    if ((write->bit & shown) != 0 ||
        overwritten(location, value, write->location, write->after) != value) {
      break;
    }
    value = overwritten(location, value, write->location, write->before);
    if ((write->bit & reader.past.writes) != 0 && value != newest &&
        std::find(values.begin(), values.end(), value) == values.end()) {
      values.push_back(value);
    }
  }
  return values;
}

void WeakMemory::read(int thread, Location location, Ordering ordering) {
  access(thread, location, ordering, Kind::read);
}

void WeakMemory::store(int thread, Location location, Ordering ordering, Bits before, Bits after) {
  log(thread, location, before, after);
  access(thread, location, ordering, before == after ? Kind::idle_store : Kind::store);
}

void WeakMemory::update(int thread, Location location, Ordering ordering, Bits before, Bits after) {
  log(thread, location, before, after);
  access(thread, location, ordering, Kind::update);
}

void WeakMemory::log(int thread, Location location, Bits before, Bits after) {
  if (location.size > sizeof(Bits)) {
    forget(writes_to(location));
    return;
  }
  if (before == after) {
    return;
  }
  View free = ((View{1} << logged_writes_per_thread) - 1) << thread * logged_writes_per_thread;
  View oldest = 0;
  for (const Write& write : log_) {
    oldest = oldest == 0 ? write.bit & free : oldest;
    free &= ~write.bit;
  }
  if (free == 0) {
    forget(free = oldest);
  }
  log_.push_back({location, free & -free, before, after});
}

void WeakMemory::access(int thread, Location location, Ordering ordering, Kind kind) {
  if (objects_.size() == most_followed_objects) {
    clear();
  }
  if (log_.empty()) {
    return;
  }
  Thread& self = threads_[static_cast<std::size_t>(thread)];
  Message found;
  Object* own = nullptr;
  for (Object& object : objects_) {
    if (object.location.overlaps(location)) {
      found |= object.message;
      self.past |= kind == Kind::read ? object.of_writes : object.of_accesses;
      own = object.location == location ? &object : own;
    }
  }
  own = own == nullptr ? &objects_.emplace_back(Object{location}) : own;
  const View touched = writes_to(location);
  self.now |= touched;
  self.past.writes |= touched;
  if (kind == Kind::read || kind == Kind::update) {
    self.pending.near |= received(found, thread, Scope::block);
    self.pending.far |= found.device;
    self.now |= acquires(ordering.order) ? received(found, thread, ordering.scope) : 0;
  }
  if (Message& order = self.past.seq_cst; ordering.order == MemoryOrder::seq_cst) {
    send(order, thread, ordering.scope, touched | received(order, thread, ordering.scope));
  }
  own->of_accesses |= self.past;
  if (kind == Kind::read) {
    return;
  }
  own->of_writes = self.past;
  own->message = found;
  if (kind == Kind::store) {
    own->message.device &= self.now;
    std::ranges::for_each(own->message.blocks, [&](View& view) { view &= self.now; });
  }
  send(own->message, thread, Scope::block, self.fenced.near);
  own->message.device |= self.fenced.far;
  if (releases(ordering.order)) {
    send(own->message, thread, ordering.scope, self.now);
  }
}

void WeakMemory::fence(int thread, Ordering ordering) {
  Thread& self = threads_[static_cast<std::size_t>(thread)];
  const bool far = ordering.scope != Scope::block;
  if (acquires(ordering.order)) {
    self.now |= self.pending.near | (far ? self.pending.far : 0);
  }
  if (ordering.order == MemoryOrder::seq_cst) {
    self.now |= received(self.past.seq_cst, thread, ordering.scope);
    send(self.past.seq_cst, thread, ordering.scope, self.now);
  }
  if (releases(ordering.order)) {
    self.fenced = {self.now, far ? self.now : self.fenced.far};
  }
}

void WeakMemory::order_everything(int thread) {
  Past& past = threads_[static_cast<std::size_t>(thread)].past;
  past.settled = past.writes;
}

template <class Self, class Visit>
void WeakMemory::for_each_view(Self& self, Visit visit) {
  const auto of_message = [&](auto& message) {
    visit(message.device);
    std::ranges::for_each(message.blocks, visit);
  };
  const auto of_past = [&](auto& past) {
    visit(past.writes);
    visit(past.settled);
    of_message(past.seq_cst);
  };
  for (auto& thread : self.threads_) {
    for (auto* view : {&thread.now, &thread.pending.near, &thread.pending.far, &thread.fenced.near,
                       &thread.fenced.far}) {
      visit(*view);
    }
    of_past(thread.past);
  }
  for (auto& object : self.objects_) {
    of_message(object.message);
    of_past(object.of_writes);
    of_past(object.of_accesses);
  }
}

/// A read that cannot miss a write cannot miss the ones that it replaced either.
void WeakMemory::forget(View writes) {
  for (auto later = log_.rbegin(); later != log_.rend(); ++later) {
    for (auto write = later + 1; (later->bit & writes) != 0 && write != log_.rend(); ++write) {
      writes |= write->location.overlaps(later->location) ? write->bit : 0;
    }
  }
  if (writes != 0) {
    std::erase_if(log_, [&](const Write& write) { return (write.bit & writes) != 0; });
    for_each_view(*this, [&](View& view) { view &= ~writes; });
    std::erase_if(objects_, [](const Object& each) { return each == Object{each.location}; });
  }
}

void WeakMemory::clear() {
  threads_ = {};
  objects_.clear();
  log_.clear();
}

void WeakMemory::normalise(unsigned unfinished) {
  View shown_to_all = ~View{0};
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if ((unfinished >> thread & 1) == 0) {
      threads_[thread] = {};
    } else {
      shown_to_all &= threads_[thread].now | threads_[thread].past.settled;
    }
  }
  forget(shown_to_all);
  std::erase_if(objects_, [](const Object& each) { return each == Object{each.location}; });
  std::ranges::sort(objects_, {}, [](const Object& each) {
    return std::pair(each.location.address, each.location.size);
  });
  for (auto write = log_.begin(); write != log_.end(); ++write) {
    for (auto at = write; at != log_.begin() && !at->location.overlaps(at[-1].location) &&
                          at->location.address < at[-1].location.address;
         --at) {
      std::swap(*at, at[-1]);
    }
  }
}

std::size_t hash_value(const WeakMemory& memory) {
  std::size_t hash = 0;
  WeakMemory::for_each_view(memory, [&](auto view) { hash = hash * golden_ratio + view; });
  for (const auto& write : memory.log_) {
    boost::hash_combine(hash, write.location.address + write.bit);
    boost::hash_combine(hash, static_cast<std::uint64_t>(write.before));
  }
  return hash;
}

}  // namespace atomverify
