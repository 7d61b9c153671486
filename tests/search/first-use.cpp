// Locks that are made when they are first needed.
#include <omp.h>

#include <map>

#include "common.hpp"

/// Publishes with a store, so the second maker replaces a lock that is in use.
template <class T>
T& published(std::atomic<T*>& slot) {
  T* known = slot;
  if (known != nullptr) {
    return *known;
  }
  T* const made = new T();
  if (!fixed) {
    return *(slot = made);
  }
  if (slot.compare_exchange_strong(known, made)) {
    return *made;
  }
  delete made;
  return *known;
}

std::int32_t under_heap_mutex(std::int32_t* cell, std::int32_t addend) {
  static std::atomic<std::mutex*> mutex;
  return add_under(published(mutex), cell, addend);
}

std::uint32_t under_large_table(std::uint32_t* cell, std::uint32_t addend) {
  struct Table {
    Table() {
      for (std::atomic<int>& word : words) {
        word = 1;
      }
    }
    std::atomic<int> words[8192];
  };
  static std::atomic<Table*> table;
  std::atomic<int>& free = published(table).words[address_of(cell) / 4 % 8192];
  while (free.exchange(0) == 0) {
  }
  const std::uint32_t old = plain_add(cell, addend);
  free = 1;
  return old;
}

/// The second `omp_init_lock` frees a lock that is held.
std::int64_t under_omp_lock(std::int64_t* cell, std::int64_t addend) {
  static omp_lock_t lock;
  static std::once_flag once;
  static std::atomic<bool> made;
  if (fixed) {
    std::call_once(once, [] { omp_init_lock(&lock); });
  } else if (!made) {
    omp_init_lock(&lock);
    made = true;
  }
  omp_set_lock(&lock);
  const std::int64_t old = plain_add(cell, addend);
  omp_unset_lock(&lock);
  return old;
}

/// Looks for the cell's lock, and makes it after letting go of the map.
std::uint64_t under_lock_per_address(std::uint64_t* cell, std::uint64_t addend) {
  static std::mutex map_mutex;
  static std::map<void*, std::mutex*> locks;
  std::unique_lock looking(map_mutex);
  std::mutex* lock = locks[cell];
  if (lock == nullptr) {
    if (!fixed) {
      looking.unlock();
      looking.lock();
    }
    locks[cell] = lock = new std::mutex;
  }
  looking.unlock();
  return add_under(*lock, cell, addend);
}

/// Two threads can draw the same number, and a lock lets its holder in again.
std::int16_t under_owned_lock(std::int16_t* cell, std::int16_t addend) {
  static std::atomic<int> numbers;
  static std::atomic<int> owner;
  thread_local int self = 0;
  if (self == 0) {
    self = fixed ? ++numbers : numbers = numbers + 1;
  }
  for (int seen = 0; !owner.compare_exchange_strong(seen, self) && seen != self; seen = 0) {
  }
  const std::int16_t old = plain_add(cell, addend);
  owner = 0;
  return old;
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<std::int32_t>(under_heap_mutex);
  ops.add<std::uint32_t>(under_large_table);
  ops.add<std::int64_t>(under_omp_lock);
  ops.add<std::uint64_t>(under_lock_per_address);
  ops.add<std::int16_t>(under_owned_lock);
}
