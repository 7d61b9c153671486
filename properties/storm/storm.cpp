#include "storm/storm.hpp"

#include <algorithm>

namespace atomverify {

Call call_of(const Step& step) {
  auto performer = step.entry == bystander ? atomverify_by_bystander : atomverify_by_subject;
  if (step.result_unused) {
    performer = atomverify_by_subject_unused;
  }
  return {.a = static_cast<AtomverifyWord>(step.operands.a),
          .b = static_cast<AtomverifyWord>(step.operands.b),
          .offset = step.offset,
          .entry = step.entry,
          .performer = static_cast<unsigned char>(performer),
          .operation = static_cast<unsigned char>(step.operation),
          .type = static_cast<unsigned char>(step.type),
          .form = static_cast<unsigned char>(step.form)};
}

Scenario outline_of(const Storm& storm) {
  // Entries take turns, so all of them appear among the first calls.
  constexpr std::size_t looked_at = 1024;
  Scenario outline{storm.initial, {}};
  for (std::size_t i = 0; i < std::min(storm.calls.size(), looked_at); ++i) {
    const Call& call = storm.calls[i];
    if (outline.threads() < max_threads &&
        std::ranges::find(outline.steps, call.entry, &Step::entry) == outline.steps.end()) {
      outline.steps.push_back(step_of(call, outline.threads()));
    }
  }
  if (outline.threads() == 1) {
    outline.steps.push_back(step_of(storm.calls.back(), 1));
  }
  return outline;
}

Scenario outline_of(const Workload& workload) {
  Scenario outline{workload.initial, {workload.step, workload.step}};
  outline.steps.front().operands = workload.operands.front();
  outline.steps.back().operands = workload.operands.back();
  outline.steps.back().thread = 1;
  return outline;
}

}  // namespace atomverify
