#include "diff/outcomes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tuple>

#include "diff/untested.hpp"

namespace atomverify::diff {
namespace {

/// Adds a change for each key that both maps hold, with different values.
template <class Map, class Describe>
void compare_shared(Topic topic, const Map& a, const Map& b, Describe describe, Changes& changes) {
  for (const auto& [key, value] : a) {
    if (const auto other = b.find(key); other != b.end() && other->second != value) {
      changes.push_back({topic, describe(key), value, other->second});
    }
  }
}

void compare_verdicts(const ResultSummary& a, const ResultSummary& b, Changes& changes) {
  if (a.verdict != b.verdict) {
    changes.push_back({Topic::verdict, "result", a.verdict, b.verdict});
  }
  const auto case_name = [](int number) { return fmt::format("case {}", number); };
  const auto replay_name = [](const std::string& id) { return "replay of " + id; };
  compare_shared(Topic::verdict, a.case_verdicts, b.case_verdicts, case_name, changes);
  compare_shared(Topic::verdict, a.replay_verdicts, b.replay_verdicts, replay_name, changes);
}

/// The faults of `a` that `b` lacks.
Changes faults_lost(Topic topic, Faults ResultSummary::* faults, const ResultSummary& a,
                    const ResultSummary& b) {
  Changes changes;
  for (const auto& [id, fault] : a.*faults) {
    if (!(b.*faults).contains(id)) {
      const auto why = why_untested(id, fault, b);
      changes.push_back(
          {topic, id, "found", why ? "untested" : "not found", why.value_or(fault.summary)});
    }
  }
  return changes;
}

void compare_faults(Topic topic, Faults ResultSummary::* faults, const ResultSummary& a,
                    const ResultSummary& b, Changes& changes) {
  for (Change& gone : faults_lost(topic, faults, a, b)) {
    changes.push_back(std::move(gone));
  }
  for (Change& come : faults_lost(topic, faults, b, a)) {
    std::swap(come.a, come.b);
    changes.push_back(std::move(come));
  }
}

void compare_grids(const ResultSummary& a, const ResultSummary& b, Changes& changes) {
  const auto cell_name = [](const Grid::key_type& labels) {
    return labels.first + " with " + labels.second;
  };
  compare_shared(Topic::operation_grid, a.operation_grid, b.operation_grid, cell_name, changes);
  compare_shared(Topic::type_grid, a.type_grid, b.type_grid, cell_name, changes);
}

/// "{add, sub} {cas}", in a fixed order, and without the operations that `other` did not run.
std::string groups_text(const ResultSummary& result, const ResultSummary& other) {
  Names groups;
  for (Names group : result.groups) {
    std::erase_if(group, [&](const std::string& operation) {
      return std::ranges::count(other.entries, operation, &Entry::operation) == 0;
    });
    if (!group.empty()) {
      groups.insert(fmt::format("{{{}}}", fmt::join(group, ", ")));
    }
  }
  return fmt::format("{}", fmt::join(groups, " "));
}

void compare_groups(const ResultSummary& a, const ResultSummary& b, Changes& changes) {
  Change change{Topic::groups, "operations", groups_text(a, b), groups_text(b, a)};
  if (!a.operation_grid.empty() && !b.operation_grid.empty() && change.a != change.b) {
    changes.push_back(std::move(change));
  }
}

/// Adds one change for all the entries of both runs that differ alike. `say` gives what a result
/// says of an entry, and `explain` the note.
template <class Say, class Explain>
void compare_entries(Topic topic, const std::string& question, ResultPair results, Say say,
                     Explain explain, Changes& changes) {
  std::map<std::tuple<std::string, std::string, std::string>, Entries> alike;
  for (const Entry& entry : results.a->entries) {
    const std::string in_a = say(*results.a, entry);
    const std::string in_b = say(*results.b, entry);
    if (results.b->entries.contains(entry) && in_a != in_b) {
      alike[{in_a, in_b, explain(entry)}].insert(entry);
    }
  }
  for (const auto& [said, entries] : alike) {
    const auto& [in_a, in_b, note] = said;
    changes.push_back({topic, question + " for " + entries_text(entries), in_a, in_b, note});
  }
}

/// The value under two keys, or an empty one.
template <class Value>
Value look_up(const std::map<std::string, std::map<Entry, Value>>& table, const std::string& name,
              const Entry& entry) {
  const auto row = table.find(name);
  return row != table.end() && row->second.contains(entry) ? row->second.at(entry) : Value{};
}

void compare_probes(const ResultSummary& a, const ResultSummary& b, Changes& changes) {
  for (const auto& answers : a.probe) {
    const std::string& policy = answers.first;
    const auto sides = [&](const ResultSummary& result, const Entry& entry) {
      return fmt::format("{}", fmt::join(look_up(result.probe, policy, entry), " and "));
    };
    const auto no_note = [](const Entry&) { return std::string(); };
    if (b.probe.contains(policy)) {
      compare_entries(Topic::probe, policy, {&a, &b}, sides, no_note, changes);
    }
  }
}

void compare_coverage(const ResultSummary& a, const ResultSummary& b, Changes& changes) {
  Names engines = a.engines;
  std::erase_if(engines, [&](const std::string& engine) { return !b.engines.contains(engine); });
  engines.insert(every_engine);
  for (const std::string& engine : engines) {
    const auto coverage = [&](const ResultSummary& result, const Entry& entry) {
      // A gap in every engine is reported once, not again under each.
      const bool told = engine != every_engine &&
                        !(a.covers(every_engine, entry) && b.covers(every_engine, entry));
      return told || result.covers(engine, entry) ? "covered" : "not covered";
    };
    const auto why = [&](const Entry& entry) {
      return look_up((a.covers(engine, entry) ? b : a).not_covered, engine, entry);
    };
    compare_entries(Topic::not_covered, engine == every_engine ? "all engines" : engine, {&a, &b},
                    coverage, why, changes);
  }
}

}  // namespace

Changes outcome_changes(const ResultSummary& a, const ResultSummary& b) {
  Changes changes;
  compare_verdicts(a, b, changes);
  compare_faults(Topic::finding, &ResultSummary::findings, a, b, changes);
  compare_grids(a, b, changes);
  compare_groups(a, b, changes);
  compare_probes(a, b, changes);
  compare_faults(Topic::race, &ResultSummary::races, a, b, changes);
  compare_coverage(a, b, changes);
  return changes;
}

}  // namespace atomverify::diff
