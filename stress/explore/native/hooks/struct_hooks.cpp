// Hooks for the library functions that compare whole structs, or access them atomically.

#include <boost/container/small_vector.hpp>
#include <cstring>

#include "explore/native/code_tracking.hpp"
#include "explore/native/hooks/hooks.hpp"

namespace atomverify {
namespace {

using ObjectBytes = boost::container::small_vector<char, max_type_size>;

/// Each side is read at an instant of its own.
int compare(void* left, void* right, std::size_t size) {
  std::array<char, max_type_size> buffer;
  __tsan_read_range(left, size);
  const void* seen = size <= buffer.size() ? std::memcpy(buffer.data(), left, size) : left;
  __tsan_read_range(right, size);
  return std::memcmp(seen, right, size);
}

/// A call of libatomic for an object of any size. It counts as one access, which orders everything
/// as a lock would. It is then made for real, so that what libatomic does to the object's
/// neighbours still shows. The caller's other objects are read before it and written after it, as
/// plain accesses.
class GenericAtomic {
 public:
  GenericAtomic(std::size_t size, void* cell, void* caller)
      : size_(size), cell_(cell), caller_(caller) {}

  [[nodiscard]] ObjectBytes read(void* object) const {
    return on_behalf_of(caller_, [&] {
      __tsan_read_range(object, size_);
      return ObjectBytes(static_cast<char*>(object), static_cast<char*>(object) + size_);
    });
  }

  void write(void* object, const ObjectBytes& value) const {
    on_behalf_of(caller_, [&] {
      __tsan_write_range(object, size_);
      return std::memcpy(object, value.data(), size_);
    });
  }

  /// `first` and `second` are the operands that it has.
  void reach(AccessKind action, const char* first = nullptr, const char* second = nullptr) const {
    const auto value_at = [&](const char* bytes) {
      return bytes == nullptr ? 0 : newest(location_of(bytes, size_));
    };
    const Access::Effect swaps = [](Bits old, Bits a, Bits b) { return old == a ? b : old; };
    const Access::Effect stores = [](Bits, Bits a, Bits) { return a; };
    if (ExploredThread* thread = scheduled_thread(); thread != nullptr && needs_double_word()) {
      thread->machine.note(BlindSpot::within_double_word, *thread);
    }
    announce({.action = action,
              .location = location_of(cell_, size_),
              .code = caller_,
              .effect = first == nullptr ? nullptr : (second == nullptr ? stores : swaps),
              .operands = {value_at(first), value_at(second)}});
  }

 private:
  /// libatomic takes no lock for such an object, but updates the 16 bytes around it. That cannot be
  /// taken to be atomic: in version 12 it is not.
  [[nodiscard]] bool needs_double_word() const {
    const auto first = reinterpret_cast<std::uintptr_t>(cell_);
    const std::uintptr_t last = first + size_ - 1;
    return first / 16 == last / 16 && first / 8 != last / 8;
  }

  std::size_t size_;
  void* cell_;
  void* caller_;
};

}  // namespace
}  // namespace atomverify

using namespace atomverify;

#define COMPARE_HOOK(hook)                                                   \
  int hook(void* left, void* right, std::size_t size) {                      \
    tell_compared_bytes(CALLER, left, right, size);                          \
    return on_behalf_of(CALLER, [=] { return compare(left, right, size); }); \
  }

extern "C" {

// The compiler keeps these names for its built-ins.
void generic_load(std::size_t, void*, void*, int) asm("__atomic_load");
void generic_store(std::size_t, void*, const void*, int) asm("__atomic_store");
void generic_exchange(std::size_t, void*, const void*, void*, int) asm("__atomic_exchange");
bool generic_cas(std::size_t, void*, void*, const void*, int, int) asm("__atomic_compare_exchange");

COMPARE_HOOK(__wrap_memcmp)
COMPARE_HOOK(__wrap_bcmp)

void __wrap___atomic_load(std::size_t size, void* cell, void* result, int order) {
  const GenericAtomic call(size, cell, CALLER);
  ObjectBytes old(size);
  call.reach(AccessKind::load);
  generic_load(size, cell, old.data(), order);
  call.write(result, old);
}

void __wrap___atomic_store(std::size_t size, void* cell, void* operand, int order) {
  const GenericAtomic call(size, cell, CALLER);
  const ObjectBytes value = call.read(operand);
  call.reach(AccessKind::store, value.data());
  generic_store(size, cell, value.data(), order);
}

void __wrap___atomic_exchange(std::size_t size, void* cell, void* operand, void* result,
                              int order) {
  const GenericAtomic call(size, cell, CALLER);
  const ObjectBytes value = call.read(operand);
  ObjectBytes old(size);
  call.reach(AccessKind::update, value.data());
  generic_exchange(size, cell, value.data(), old.data(), order);
  call.write(result, old);
}

bool __wrap___atomic_compare_exchange(std::size_t size, void* cell, void* expected, void* desired,
                                      int success, int failure) {
  const GenericAtomic call(size, cell, CALLER);
  ObjectBytes seen = call.read(expected);
  const ObjectBytes value = call.read(desired);
  call.reach(AccessKind::cas, seen.data(), value.data());
  const bool swapped = generic_cas(size, cell, seen.data(), value.data(), success, failure);
  if (!swapped) {
    call.write(expected, seen);
  }
  return swapped;
}
}
