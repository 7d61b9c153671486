// How two results differ: in their set-up, and in what they observed.

#include <fmt/ranges.h>

#include "findings/wording.hpp"
#include "report/diff.hpp"
#include "report/untested.hpp"

namespace atomverify::doc {
namespace {

using Differences = std::vector<Difference>;
using Names = std::set<std::string>;
/// What a result says of each item.
using Facts = std::map<std::string, std::string>;

std::string joined(const auto& items, const char* separator = ", ") {
  return fmt::format("{}", fmt::join(items, separator));
}

Facts setup_of(const Result& result) {
  Names cases, engines, measured;
  for (const CaseVerdict& each : result.cases) {
    cases.emplace(name_of(each.case_));
  }
  for (const Engine engine : result.engines) {
    engines.emplace(name_of(engine));
  }
  for (const auto& [name, present] : {std::pair("matrix", result.matrix.has_value()),
                                      {"probe", !result.probe.empty()},
                                      {"bench", !result.bench.empty()},
                                      {"replays", !result.replays.empty()}}) {
    if (present) {
      measured.insert(name);
    }
  }
  const AdapterOptions adapter = result.adapter.value_or(Adapter{}).options;
  Facts setup{{"backend", std::string(name_of(result.backend))},
              {"subject", result.subject},
              {"compiler", result.compiler},
              {"architecture", result.architecture},
              {"flags", joined(adapter.flags, " ")},
              {"device flags", joined(adapter.device_flags, " ")},
              {"definitions", joined(adapter.definitions, " ")},
              {"include folders", joined(adapter.include_folders, " ")},
              {"sources", joined(adapter.sources, " ")},
              {"cases", joined(cases)},
              {"engines", joined(engines)},
              {"measured", joined(measured)}};
  if (const auto& device = result.device) {
    setup["device"] = device->name;
    setup["memory"] = name_of(device->memory);
    setup["scope"] = name_of(device->scope);
    setup["architecture"] += result.architecture.empty() ? device->architecture : "";
  }
  return setup;
}

Facts verdicts_of(const Result& result) {
  Facts verdicts;
  for (const CaseVerdict& each : result.cases) {
    verdicts[fmt::format("case {}", name_of(each.case_))] = name_of(each.verdict);
  }
  for (const Replay& replay : result.replays) {
    verdicts["replay of " + replay.id] = name_of(replay.verdict);
  }
  return verdicts;
}

Facts cells_of(const Grid& grid) {
  Facts cells;
  for (std::size_t row = 0; row < grid.labels.size(); ++row) {
    for (std::size_t column = row; column < grid.labels.size(); ++column) {
      const auto [first, second] = std::minmax(grid.labels[row], grid.labels[column]);
      if (const CellState state = grid.cells[row][column].state; state != CellState::absent) {
        cells[fmt::format("{} with {}", first, second)] = name_of(state);
      }
    }
  }
  return cells;
}

struct Fault {
  Sought sought;
  std::string summary;
};

/// By an id that depends on neither seed nor lines.
using Faults = std::map<std::string, Fault>;

Faults faults_among(const std::vector<Finding>& findings) {
  Faults faults;
  for (const Finding& each : findings) {
    const auto& required = each.witness.required;
    faults[each.id] = {
        {each.id, each.kind, each.breaks, required ? std::nullopt : std::optional(each.engine),
         each.shown_by, required ? std::optional(required->policy) : std::nullopt,
         each.witness.memory_model()},
        each.summary};
  }
  return faults;
}

Faults findings_of(const Result& result) { return faults_among(result.findings); }

/// A run stops at its first warning of a stale read, and the seed picks which. So all have one id.
Faults stale_reads_of(const Result& result) {
  const Faults warnings = faults_among(result.warnings);
  return warnings.empty() ? warnings : Faults{{"stale read", warnings.begin()->second}};
}

/// A data race has no id, and its summary names lines. It is known by its operations and its kinds
/// of access.
Faults races_of(const Result& result) {
  Faults faults;
  for (const Race& race : result.all_races()) {
    Names operations;
    for (const Entry& entry : race.entries) {
      operations.insert(entry.operation);
    }
    std::multiset<std::string_view> accesses;
    for (const Access& each : race.accesses) {
      accesses.insert(name_of(each.access));
    }
    const std::string id = joined(operations, "+") + " (" + joined(accesses, " against ") + ')';
    faults.try_emplace(id, Fault{{id, FindingKind::data_race, {}, Engine::tsan}, race.summary})
        .first->second.sought.entry_sets.push_back(race.entries);
  }
  return faults;
}

/// "{add, sub} {cas}", in a fixed order, and without the operations that `other` did not run.
std::string groups_text(const Result& result, const Result& other) {
  Names groups;
  for (const Texts& group : result.matrix.value().groups) {
    Names shared;
    std::ranges::copy_if(group, std::inserter(shared, shared.end()), [&](const std::string& each) {
      return std::ranges::count(other.entries, each, &Entry::operation) > 0;
    });
    if (!shared.empty()) {
      groups.insert('{' + joined(shared) + '}');
    }
  }
  return joined(groups, " ");
}

/// The sides that the forms of the entry take.
std::string sides_text(const Question& question, const Entry& entry) {
  Names sides;
  for (const Answer& answer : question.answers) {
    if (has_like(answer.entries, entry)) {
      sides.emplace(name_of(answer.side));
    }
  }
  return joined(sides, " and ");
}

class ResultComparison {
 public:
  ResultComparison(const Result& a, const Result& b) : a_(a), b_(b) {}

  Differences run() {
    // A run that never started has no compiler or entries to compare.
    if (!a_.entries.empty() && !b_.entries.empty()) {
      found_ = setup_differences(setup_of(a_), setup_of(b_));
      add(Topic::setup, "entries removed", entries_only_in(a_, b_), "");
      add(Topic::setup, "entries added", "", entries_only_in(b_, a_));
    }
    add(Topic::verdict, "result", name_of(a_.verdict), name_of(b_.verdict));
    compare_shared(Topic::verdict, verdicts_of(a_), verdicts_of(b_));
    compare_faults(Topic::finding, findings_of);
    if (a_.matrix && b_.matrix) {
      compare_shared(Topic::operation_grid, cells_of(a_.matrix->operations),
                     cells_of(b_.matrix->operations));
      compare_shared(Topic::type_grid, cells_of(a_.matrix->types), cells_of(b_.matrix->types));
      add(Topic::groups, "operations", groups_text(a_, b_), groups_text(b_, a_));
    }
    compare_probes();
    compare_orders();
    compare_faults(Topic::race, races_of);
    compare_faults(Topic::race, stale_reads_of);
    compare_coverage(std::nullopt);
    for (const Engine engine : a_.engines) {
      if (b_.uses(engine)) {
        compare_coverage(engine);
      }
    }
    return std::move(found_);
  }

 private:
  void add(Topic topic, const std::string& item, std::string_view a, std::string_view b,
           const std::string& note = "") {
    if (a != b) {
      found_.push_back(difference(topic, item, std::string(a), std::string(b), note));
    }
  }

  static std::string entries_only_in(const Result& result, const Result& other) {
    Entries entries = result.entries;
    std::erase_if(entries, [&](const Entry& entry) { return has_like(other.entries, entry); });
    return grouped_entries_text(entries);
  }

  void compare_shared(Topic topic, const Facts& a, const Facts& b) {
    for (const auto& [item, value] : a) {
      add(topic, item, value, b.contains(item) ? b.at(item) : value);
    }
  }

  void compare_faults(Topic topic, Faults (*faults_of)(const Result&)) {
    for (const auto& [own, other] : {std::pair(&a_, &b_), std::pair(&b_, &a_)}) {
      const Faults others = faults_of(*other);
      for (const auto& [id, fault] : faults_of(*own)) {
        if (!others.contains(id)) {
          const auto why = why_untested(fault.sought, *other);
          const char* absence = why ? "untested" : "not found";
          add(topic, id, own == &a_ ? "found" : absence, own == &a_ ? absence : "found",
              why.value_or(fault.summary));
        }
      }
    }
  }

  /// Adds one difference for all the entries of both runs that differ alike. `say` gives what each
  /// result says of an entry, and the note.
  void compare_entries(Topic topic, std::string_view question,
                       const std::function<std::array<std::string, 3>(const Entry&)>& say) {
    std::map<std::array<std::string, 3>, Entries> alike;
    for (const Entry& entry : a_.entries) {
      if (has_like(b_.entries, entry)) {
        alike[say(entry)].push_back(entry);
      }
    }
    for (const auto& [said, entries] : alike) {
      add(topic, fmt::format("{} for {}", question, grouped_entries_text(entries)), said[0],
          said[1], said[2]);
    }
  }

  void compare_probes() {
    for (const Question& in_a : a_.probe) {
      const auto in_b = std::ranges::find(b_.probe, in_a.policy, &Question::policy);
      if (in_b != b_.probe.end()) {
        compare_entries(Topic::probe, name_of(in_a.policy), [&](const Entry& entry) {
          return std::array{sides_text(in_a, entry), sides_text(*in_b, entry), std::string()};
        });
      }
    }
  }

  /// Of a probe, and of the claims that a gate tested.
  void compare_orders() {
    const auto kept_in = [](const Result& result, const Entry& entry) {
      Names kept;
      for (const Claim& each : result.orders) {
        if (each.entry.is_like(entry)) {
          kept.insert(std::string(each.keeps ? name_of(*each.keeps) : name_of(each.state)) +
                      (each.relaxed_if_unchanged ? " if it writes" : ""));
        }
      }
      return joined(kept);
    };
    // A report of an older release has none.
    if (!a_.orders.empty() && !b_.orders.empty()) {
      compare_entries(Topic::probe, "order", [&](const Entry& entry) {
        return std::array{kept_in(a_, entry), kept_in(b_, entry), std::string()};
      });
    }
  }

  void compare_coverage(std::optional<Engine> engine) {
    compare_entries(Topic::not_covered, engine ? name_of(*engine) : "all engines",
                    [&](const Entry& entry) -> std::array<std::string, 3> {
                      const NotCovered* in_a = a_.gap(engine, entry);
                      const NotCovered* in_b = b_.gap(engine, entry);
                      const NotCovered* either = in_a != nullptr ? in_a : in_b;
                      // What no engine covers is told once, not again under each.
                      if (either == nullptr || either->engine.one != engine) {
                        return {};
                      }
                      return {in_a != nullptr ? "not covered" : "covered",
                              in_b != nullptr ? "not covered" : "covered", either->why};
                    });
  }

  const Result& a_;
  const Result& b_;
  Differences found_;
};

}  // namespace

Difference difference(Topic topic, std::string item, const std::string& a, const std::string& b,
                      const std::string& note) {
  const auto or_null = [](const std::string& text) {
    return text.empty() ? OrNull<std::string>{} : OrNull<std::string>{text};
  };
  return {topic, {}, std::move(item), or_null(a), or_null(b), or_null(note), topic != Topic::setup};
}

Differences setup_differences(const Facts& a, const Facts& b) {
  std::map<std::string, std::pair<std::string, std::string>> values;
  for (const auto& [name, value] : a) {
    values[name].first = value;
  }
  for (const auto& [name, value] : b) {
    values[name].second = value;
  }
  Differences found;
  for (const auto& [name, both] : values) {
    if (both.first != both.second) {
      found.push_back(difference(Topic::setup, name, both.first, both.second));
    }
  }
  return found;
}

Differences differences_between(const Result& a, const Result& b) {
  return ResultComparison(a, b).run();
}

}  // namespace atomverify::doc
