// What -fsanitize-coverage makes a subject call: at each basic block, comparison and switch.

#include "explore/native/code_tracking.hpp"
#include "explore/native/hooks/hooks.hpp"

using namespace atomverify;

#define CALL_SITE reinterpret_cast<CodeSite>(CALLER)

#define COMPARISON_HOOK(name, T, type)                                          \
  void __sanitizer_cov_trace_##name(T left, T right) {                          \
    tell_comparison(CALL_SITE, ValueType::type, to_bits(left), to_bits(right)); \
  }

#define INTEGER_HOOKS(size, bits)                          \
  COMPARISON_HOOK(cmp##size, std::uint##bits##_t, u##bits) \
  COMPARISON_HOOK(const_cmp##size, std::uint##bits##_t, u##bits)

extern "C" {

void __sanitizer_cov_trace_pc() {
  const ExploredThread* thread = ExploredThread::current;
  if (thread == nullptr) {
    CodeTracking::raise(CALL_SITE, CodeTracking::Mark::outside_a_run);
    return;
  }
  CodeTracking::raise(CALL_SITE, CodeTracking::mark_in_run);
  if (CodeTracking::feedback != nullptr) {
    CodeTracking::feedback->reach({static_cast<std::uint8_t>(thread->step), CALL_SITE});
  }
}

INTEGER_HOOKS(1, 8)
INTEGER_HOOKS(2, 16)
INTEGER_HOOKS(4, 32)
INTEGER_HOOKS(8, 64)
COMPARISON_HOOK(cmpf, float, f32)
COMPARISON_HOOK(cmpd, double, f64)

/// The table holds the number of cases, their width in bits, and the cases. Each is a site.
void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* table) {
  constexpr std::uint64_t most_cases = 255;
  const ValueType type = unsigned_type(table[1] / 8);
  const Bits all = all_bits_of(type);
  for (std::uint64_t i = 0; i < std::min(table[0], most_cases); ++i) {
    tell_comparison(CALL_SITE ^ (i + 1) << 52, type, value & all, table[2 + i] & all);
  }
}
}
