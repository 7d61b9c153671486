#include "proof/interleaving_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace atomverify {

std::string event_text(const Scenario& scenario, const NarratedEvent& event,
                       const Notation& notation) {
  const Step& step = scenario.steps.at(event.step);
  const bool own_cell = event.cell == step.cell();
  const auto value = [&](Bits bits) {
    if (own_cell) {
      return notation.value(step.type, bits);
    }
    return bits < 1000 ? fmt::format("{}", bits) : fmt::format("{:#x}", bits);
  };
  std::string object = event.object;
  if (event.cell && !own_cell) {
    object =
        fmt::format("bytes {}..{}", event.cell->offset, event.cell->offset + event.cell->size - 1);
  }
  const std::string at = object.empty() ? "" : object + ": ";
  const std::string change = fmt::format("{}{} -> {}", at, value(event.before), value(event.after));
  object = object.empty() ? "the cell" : object;
  switch (event.action) {
    case AccessKind::read: return "read " + at + value(event.before);
    case AccessKind::write: return "write " + at + value(event.after);
    case AccessKind::load: return "atomic load " + at + value(event.before);
    case AccessKind::store: return "atomic store " + at + value(event.after);
    case AccessKind::update: return "atomic update " + change;
    case AccessKind::cas:
      if (event.spurious) {
        return "weak cas " + at + "fails for no reason";
      }
      return event.failed ? fmt::format("cas {}fails, finds {}", at, value(event.before))
                          : "cas " + change;
    case AccessKind::lock: return (event.failed ? "fail to lock " : "lock ") + object;
    case AccessKind::unlock: return "unlock " + object;
    case AccessKind::spin: return "spin on " + object;
    case AccessKind::wait: break;
  }
  return "wait forever on " + object;
}

std::string interleaving_text(const Witness& witness, const Notation& notation) {
  const Scenario& scenario = witness.scenario;
  const Interleaving& interleaving = witness.interleaving.value();
  struct Row {
    std::size_t thread;
    std::string text;
    std::string place;
  };
  std::vector<Row> rows;
  StepSet begun = 0;
  for (const NarratedEvent& event : interleaving.events) {
    const Step& step = scenario.steps.at(event.step);
    if ((std::exchange(begun, begun | StepSet{1} << event.step) >> event.step & 1) == 0) {
      rows.push_back({step.thread, notation.call(step), ""});
    }
    rows.push_back(
        {step.thread, "  " + event_text(scenario, event, notation), place_of(event.source)});
  }
  std::array<std::size_t, max_threads + 1> starts{};
  std::string heading = "  ";
  for (std::size_t thread = 0; std::cmp_less(thread, scenario.threads()); ++thread) {
    std::size_t width = std::string_view("thread 0").size();
    for (const Row& row : rows) {
      width = std::max(width, row.thread == thread ? row.text.size() : 0);
    }
    heading += fmt::format("{:{}}thread {}", "", starts.at(thread) + 2 - heading.size(), thread);
    std::fill(starts.begin() + static_cast<int>(thread) + 1, starts.end(),
              starts.at(thread) + width + 3);
  }
  std::string text = "How it happens:\n";
  if (const int switches = switches_in(interleaving.schedule.choices); scenario.threads() > 1) {
    text = fmt::format("How it happens, with {} switch{}{}:\n{}\n", switches,
                       switches == 1 ? "" : "es",
                       interleaving.fewest_switches ? " (the fewest)" : "", heading);
  }
  for (const Row& row : rows) {
    const std::string line = fmt::format(
        "  {:<{}}{}", std::string(starts.at(row.thread), ' ') + row.text, starts.back(), row.place);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string place_of(const SourceLine& source) {
  return source.file.empty() ? "" : fmt::format("{}:{}", source.file, source.line);
}

std::string race_text(const RacingAccesses& accesses) {
  const auto text_of = [](const RacingAccess& access) {
    const bool plain = access.action == AccessKind::read || access.action == AccessKind::write;
    return fmt::format("{} {} at {}", plain ? "a plain" : "an atomic",
                       access.action == AccessKind::store ? "write" : name_of(access.action),
                       place_of(access.source));
  };
  return fmt::format("{} races with {}", text_of(accesses[0]), text_of(accesses[1]));
}

}  // namespace atomverify
