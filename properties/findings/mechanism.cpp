#include "findings/mechanism.hpp"

#include <algorithm>

namespace atomverify {
namespace {

using CallEvents = std::vector<const NarratedEvent*>;

bool is_indivisible_update(const NarratedEvent& event) {
  return event.action == AccessKind::update || event.action == AccessKind::split_write ||
         (event.action == AccessKind::cas && !event.failed);
}

bool changes_memory(const NarratedEvent& event) {
  return is_indivisible_update(event) || event.action == AccessKind::write ||
         event.action == AccessKind::store;
}

/// "table+40" and "table#2" are of `table`; narration calls what has no name "lock#1".
std::string variable_of(const std::string& object) {
  const std::string name = object.substr(0, object.find_first_of("+#"));
  const bool is_nameless = name == "lock" || name == "object" || name == "local";
  return is_nameless && name != object ? "" : name;
}

/// The event that took the lock under which the call made its access at `at`.
const NarratedEvent* lock_held(const CallEvents& events, std::size_t at, bool may_be_a_spin_lock) {
  CallEvents held;
  const NarratedEvent* claimed = nullptr;
  for (std::size_t i = 0; i < at; ++i) {
    const NarratedEvent& event = *events[i];
    if (event.action == AccessKind::lock && !event.failed) {
      held.push_back(&event);
    } else if (event.action == AccessKind::unlock) {
      std::erase_if(held, [&](const NarratedEvent* each) { return each->object == event.object; });
    } else if (!event.cell && is_indivisible_update(event)) {
      claimed = &event;
    }
  }
  if (!held.empty()) {
    return held.back();
  }
  // A spin lock is claimed by an update of something else, and given back by a write.
  const bool gives_back =
      std::any_of(events.begin() + static_cast<std::ptrdiff_t>(at), events.end(),
                  [](const NarratedEvent* each) { return !each->cell && changes_memory(*each); });
  return may_be_a_spin_lock && gives_back ? claimed : nullptr;
}

struct GuardedCall {
  EntryIndex entry = 0;
  Guard guard;
  /// The very lock that it took, by the narration's name.
  std::string object;
  std::size_t accesses = 0;
};

std::optional<GuardedCall> guarded_call(EntryIndex entry, const CallEvents& events) {
  GuardedCall call{entry};
  std::size_t decisive = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events[i]->cell && (call.accesses++ == 0 || changes_memory(*events[i]) ||
                            !changes_memory(*events[decisive]))) {
      decisive = i;
    }
  }
  if (call.accesses == 0) {
    return std::nullopt;
  }
  const NarratedEvent& access = *events[decisive];
  if (const NarratedEvent* lock = lock_held(events, decisive, !is_indivisible_update(access))) {
    call.guard = {GuardKind::lock, variable_of(lock->object), lock->source};
    call.object = lock->object;
  } else {
    const bool is_plain = access.action == AccessKind::read || access.action == AccessKind::write;
    call.guard = {is_plain ? GuardKind::none : GuardKind::atomics, "", access.source};
  }
  return call;
}

Mechanism mechanism_of(const std::vector<GuardedCall>& calls) {
  const GuardedCall& first = calls.front();
  if (std::ranges::any_of(calls, [&](const GuardedCall& each) {
        return each.guard.kind != first.guard.kind ||
               (each.object != first.object && each.guard.source != first.guard.source);
      })) {
    return Mechanism::guards_differ;
  }
  switch (first.guard.kind) {
    case GuardKind::none: return Mechanism::unguarded;
    case GuardKind::atomics: return Mechanism::atomic_steps;
    case GuardKind::lock: break;
  }
  const bool one_lock = std::ranges::all_of(
      calls, [&](const GuardedCall& each) { return each.object == first.object; });
  return one_lock ? Mechanism::lock_fails : Mechanism::lock_varies;
}

}  // namespace

std::optional<Diagnosis> diagnose(const Scenario& scenario, const Interleaving& interleaving) {
  std::vector<GuardedCall> calls;
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    CallEvents events;
    for (const NarratedEvent& event : interleaving.events) {
      if (event.step == index && !event.by_lane) {
        events.push_back(&event);
      }
    }
    const EntryIndex entry = scenario.steps[index].entry;
    const std::optional<GuardedCall> call = guarded_call(entry, events);
    if (!call || entry == bystander) {
      return std::nullopt;
    }
    calls.push_back(*call);
  }
  Diagnosis diagnosis{mechanism_of(calls)};
  if (has_stale_read(interleaving.schedule) && diagnosis.mechanism != Mechanism::guards_differ) {
    if (diagnosis.mechanism != Mechanism::lock_fails) {
      return std::nullopt;  // The guards do not tell what is lacking; the proof does.
    }
    diagnosis.mechanism = Mechanism::lock_unordered;
  }
  for (const GuardedCall& call : calls) {
    // Nothing can come between the parts of a single access.
    if (diagnosis.mechanism != Mechanism::atomic_steps || call.accesses > 1) {
      diagnosis.guards.emplace_back(call.entry, call.guard);
    }
  }
  return diagnosis.guards.empty() ? std::nullopt : std::optional(diagnosis);
}

}  // namespace atomverify
