#include "explore/native/code_tracking.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "explore/native/machine.hpp"

namespace atomverify {

std::atomic<CodeTracking::Mark>* const CodeTracking::marks = [] {
  void* memory = mmap(nullptr, max_code_size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map memory for line coverage");
  }
  return static_cast<std::atomic<Mark>*>(memory);
}();

void tell_comparison(CodeSite site, ValueType type, Bits left, Bits right) {
  const ExploredThread* thread = ExploredThread::current;
  if (thread != nullptr && CodeTracking::feedback != nullptr) {
    CodeTracking::feedback->compare(
        {{static_cast<std::uint8_t>(thread->step), site}, type, left, right});
  }
}

void tell_compared_bytes(const void* code, const void* left, const void* right, std::size_t size) {
  const auto leading = [&](const void* bytes) {
    Bits bits = 0;
    std::memcpy(&bits, bytes, std::min(size, sizeof bits));
    return bits;
  };
  if (size > 0) {
    tell_comparison(reinterpret_cast<CodeSite>(code), unsigned_type(size), leading(left),
                    leading(right));
  }
}

}  // namespace atomverify
