// Tells the worker what the emulation could not show. A call that means more on a GPU than it does
// here is unexercised, and the run goes on. One that has no honest result here is not covered.
#pragma once

#include "atomverify/emulation/common/system_headers.hpp"

// The worker exports these. The second does not return.
extern "C" [[gnu::weak, gnu::visibility("default")]] void atomverify_unexercised(const char* what,
                                                                                 const char* file,
                                                                                 int line);
extern "C" [[gnu::weak, gnu::visibility("default")]] void atomverify_not_covered(const char* what);

// Marks the emulation's own bookkeeping, which is no step of the operation that causes it.
#if __has_attribute(disable_sanitizer_instrumentation)
#define ATOMVERIFY_UNINSTRUMENTED [[gnu::noinline, clang::disable_sanitizer_instrumentation]]
#else
#define ATOMVERIFY_UNINSTRUMENTED [[gnu::noinline, gnu::no_sanitize_thread]]
#endif

namespace atomverify::emulation {

/// As a parameter that defaults to `Caller::here()`, the line of the user's call.
struct Caller {
  const char* file;
  int line;

  static constexpr Caller here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

/// Each thread reports a call once, since the worker's lock would slow and order the threads.
ATOMVERIFY_UNINSTRUMENTED inline void unexercised(const char* what, Caller caller) {
  constexpr unsigned slots = 256;
  static thread_local struct {
    const char* what;
    Caller caller;
  } reported[slots];
  for (unsigned probe = 0; probe < slots; ++probe) {
    auto& slot = reported[(static_cast<unsigned>(caller.line) + probe) % slots];
    if (slot.what == what && slot.caller.file == caller.file && slot.caller.line == caller.line) {
      return;
    }
    if (slot.what == nullptr) {
      slot = {what, caller};
      break;
    }
  }
  if (atomverify_unexercised != nullptr) {
    atomverify_unexercised(what, caller.file, caller.line);
  }
}

/// Gives up the operation that got here. The others are still tested.
[[noreturn]] ATOMVERIFY_UNINSTRUMENTED inline void not_covered(const char* what, Caller caller,
                                                               const char* why) {
  char text[PATH_MAX + 128];
  snprintf(text, sizeof(text), "%s at %s:%d%s", what, caller.file, caller.line, why);
  if (atomverify_not_covered != nullptr) {
    atomverify_not_covered(text);
  }
  __builtin_trap();
}

}  // namespace atomverify::emulation

/// The last parameter of a stand-in that reports its caller.
#define ATOMVERIFY_CALLER \
  ::atomverify::emulation::Caller caller = ::atomverify::emulation::Caller::here()
#define ATOMVERIFY_UNEXERCISED(what) \
  ::atomverify::emulation::unexercised(what, ::atomverify::emulation::Caller::here())
