// Hooks for what orders memory without an access: assembly, fence instructions and OpenMP's flush.
// atomverify/module/announcements.h calls the first three.

#include <string_view>

#include "explore/native/hooks/hooks.hpp"

namespace atomverify {
namespace {

enum class AssemblyKind : std::uint8_t { hint, compiler_barrier, instructions };

/// From the source text between the parentheses of an asm statement.
AssemblyKind kind_of_assembly(std::string_view text) {
  std::array<char, 8> letters{};
  std::size_t length = 0;
  for (std::size_t at = 0; at < text.size() && text[at] != ':'; ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] != '"' && text[at] != ' ' && text[at] != ';') {
      if (length == letters.size()) {
        return AssemblyKind::instructions;
      }
      letters[length++] = text[at];
    }
  }
  const std::string_view code(letters.data(), length);
  if (!code.empty() && code != "pause" && code != "yield" && code != "nop" && code != "repnop") {
    return AssemblyKind::instructions;
  }
  return code.empty() || text.find("\"memory\"") != std::string_view::npos
             ? AssemblyKind::compiler_barrier
             : AssemblyKind::hint;
}

}  // namespace
}  // namespace atomverify

using namespace atomverify;

extern "C" {

void atomverify_after_assembly(const char* text) {
  if (ExploredThread* thread = scheduled_thread()) {
    switch (kind_of_assembly(text)) {
      case AssemblyKind::hint: break;
      case AssemblyKind::compiler_barrier:
        thread->machine.stale_reads().compiler_barrier(thread->id);
        break;
      case AssemblyKind::instructions: announce_unseen_code();
    }
  }
}

void atomverify_fence_instruction() {
  announce_unseen_code();
  __tsan_atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void atomverify_before_sync() {
  if (ExploredThread* thread = ExploredThread::current) {
    thread->is_in_sync_builtin = true;
  }
}

// All that clang makes of `omp flush`.
void __wrap___kmpc_flush(void*) { __tsan_atomic_thread_fence(__ATOMIC_SEQ_CST); }
}
