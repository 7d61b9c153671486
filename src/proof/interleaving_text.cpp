#include "proof/proof.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "findings/stale_read.hpp"

namespace atomverify {
namespace {

/// "lane 3", "lanes 0-4,31"
std::string lanes_text(std::uint32_t lanes) {
  std::vector<std::string> runs;
  for (std::uint64_t rest = lanes; rest != 0;) {
    const int first = std::countr_zero(rest);
    const int end = first + std::countr_one(rest >> first);
    runs.push_back(end == first + 1 ? std::to_string(first) : fmt::format("{}-{}", first, end - 1));
    rest = rest >> end << end;
  }
  return fmt::format("lane{} {}", std::has_single_bit(lanes) ? "" : "s", fmt::join(runs, ","));
}

std::string bits_text(Bits bits) {
  return bits < 1000 ? fmt::format("{}", bits) : fmt::format("{:#x}", bits);
}

std::string instruction_text(const NarratedEvent& event) {
  if (event.action == AccessKind::fence) {
    return event.instruction;
  }
  if (event.action == AccessKind::wait) {
    return event.lanes == 0 ? "stay forever at " + event.instruction
                            : fmt::format("wait forever at {} for {}", event.instruction,
                                          lanes_text(event.lanes));
  }
  const std::string result = event.failed        ? " reads an absent lane"
                             : event.gives_value ? " -> " + bits_text(event.after)
                                                 : "";
  return fmt::format("{} of {}{}", event.instruction, lanes_text(event.lanes), result);
}

std::string positions_text(const std::vector<Position>& positions) {
  std::string text;
  for (std::size_t thread = 0; const auto& [block, warp, lane] : positions) {
    text +=
        fmt::format("  thread {} is lane {} of warp {} in block {}\n", thread++, lane, warp, block);
  }
  return text;
}

std::string latitude_text(const Latitude& latitude) {
  const std::string place = latitude.source.file.empty() ? "" : " at " + place_of(latitude.source);
  return fmt::format("\nThe PTX ISA allows this, though a given card may never show it:\n{}.\n",
                     latitude.kind == LatitudeKind::narrow_scope
                         ? "the scope of the atomic" + place + " leaves out the other block"
                         : "nothing makes the lanes reconverge before the activemask" + place);
}

std::string stale_read_text(const Scenario& scenario, const Interleaving& interleaving) {
  const auto at = [&](std::size_t event) {
    const std::string place = place_of(interleaving.events[event].source);
    return place.empty() ? "" : " at " + place;
  };
  const auto thread = [&](std::size_t event) {
    return int{scenario.steps.at(interleaving.events[event].step).thread};
  };
  std::string text = "\n";
  if (const auto stale = stale_read_in(scenario, interleaving)) {
    const auto [read, missed, handed_over, taken_over] = *stale;
    text += fmt::format(
        "Thread {}'s read{} is stale: it misses thread {}'s write{}.\n"
        "Order is lacking between thread {}'s step{} and thread {}'s{}.\n",
        thread(read), at(read), thread(missed), at(missed), thread(handed_over), at(handed_over),
        thread(taken_over), at(taken_over));
  }
  return text + fmt::format("This rests on the memory model ({}), which allows the stale read.\n",
                            name_of(interleaving.schedule.setup.model));
}

std::string access_text(const Scenario& scenario, const NarratedEvent& event,
                        const Notation& notation) {
  const Step& step = scenario.steps.at(event.step);
  const bool own_cell = event.cell == step.cell();
  const auto value = [&](Bits bits) {
    if (event.part) {
      return notation.part(*event.part, bits);
    }
    return own_cell ? notation.value_of(step, bits) : bits_text(bits);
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
    case AccessKind::split_read: return "split atomic: read " + at + value(event.before);
    case AccessKind::split_write: return "split atomic: write " + at + value(event.after);
    case AccessKind::fence: return "fence";
    case AccessKind::collective:
    case AccessKind::wait: break;
  }
  return "wait forever on " + object;
}

}  // namespace

std::string event_text(const Scenario& scenario, const NarratedEvent& event,
                       const Notation& notation) {
  return (event.by_lane ? fmt::format("lane {}: ", *event.by_lane) : "") +
         (event.instruction.empty() ? access_text(scenario, event, notation)
                                    : instruction_text(event)) +
         (event.stale ? " (stale)" : "");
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
  std::set<std::size_t> begun;
  for (const NarratedEvent& event : interleaving.events) {
    const Step& step = scenario.steps.at(event.step);
    const std::size_t call = event.step + event.in_series.value_or(SeriesCall{}).index;
    if (begun.insert(call).second) {
      if (event.in_series && call > 1 && !begun.contains(call - 1)) {
        rows.push_back({step.thread, "...", ""});
      }
      rows.push_back({step.thread, call_text(scenario, event, notation), ""});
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
  const std::string positions = positions_text(interleaving.positions);
  std::string text = "How it happens:\n" + positions;
  if (const int switches = switches_in(interleaving.schedule.choices); scenario.threads() > 1) {
    text =
        fmt::format("How it happens, with {} switch{}{}:\n{}{}\n", switches,
                    switches == 1 ? "" : "es", interleaving.fewest_switches ? " (the fewest)" : "",
                    positions.empty() ? "" : positions + '\n', heading);
  }
  for (const Row& row : rows) {
    const std::string line = fmt::format(
        "  {:<{}}{}", std::string(starts.at(row.thread), ' ') + row.text, starts.back(), row.place);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  text += has_stale_read(interleaving.schedule) ? stale_read_text(scenario, interleaving) : "";
  return interleaving.latitude ? text + latitude_text(*interleaving.latitude) : text;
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
