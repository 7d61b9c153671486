#include "explore/narration.hpp"

#include <map>

namespace atomverify {
namespace {

/// Gives each object a name of its own.
class ObjectNames {
 public:
  ObjectNames(const Execution& execution, const Symbols& symbols)
      : execution_(execution), symbols_(symbols) {}

  std::string name_of(const Access& access) {
    const bool is_lock = access.is_lock();
    const void* address = is_lock ? LockState::of(access).lock() : access.address;
    auto [known, is_new] = names_.try_emplace(address, symbols_.variable_at(address));
    std::string& name = known->second;
    if (is_new) {
      const bool nameless = name.empty();
      if (nameless) {
        name = execution_.is_on_a_stack(address) ? "local" : is_lock ? "lock" : "object";
      }
      if (const int uses = ++uses_[name]; nameless || uses > 1) {
        name += '#' + std::to_string(uses);
      }
    }
    return name;
  }

 private:
  const Execution& execution_;
  const Symbols& symbols_;
  std::map<const void*, std::string> names_;
  std::map<std::string, int> uses_;
};

bool is_contended(const Trace& trace, const Scenario& scenario, const Visit& visit) {
  return std::ranges::any_of(trace, [&](const Visit& other) {
    return scenario.steps[other.step].thread != scenario.steps[visit.step].thread &&
           other.access.overlaps(visit.access) &&
           !(other.access.only_reads() && visit.access.only_reads());
  });
}

bool has_failed(const Visit& visit) {
  if (visit.access.action == AccessKind::cas) {
    return visit.spurious || visit.before != visit.access.operands.a;
  }
  return visit.access.action == AccessKind::lock && visit.before == visit.after;
}

}  // namespace

std::vector<NarratedEvent> narrate(const Execution& execution, const Scenario& scenario,
                                   const Symbols& symbols) {
  const Trace& trace = execution.trace();
  ObjectNames objects(execution, symbols);
  std::vector<NarratedEvent> moves;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const Visit& visit = trace[i];
    const Access& access = visit.access;
    const std::optional<Cell> cell = execution.block().cell_of(access);
    if (access.is_plain() && !cell && !is_contended(trace, scenario, visit)) {
      continue;
    }
    std::vector<const void*> stack{access.code};
    stack.insert(stack.end(), execution.callers()[i].rbegin(), execution.callers()[i].rend());
    moves.push_back({.step = visit.step,
                     .action = access.action,
                     .cell = cell,
                     .object = cell ? "" : objects.name_of(access),
                     .before = visit.before,
                     .after = visit.after,
                     .failed = has_failed(visit),
                     .spurious = visit.spurious,
                     .source = symbols.line_of(stack)});
  }
  return moves;
}

}  // namespace atomverify
