// Findings have one cause if they are of one kind, break the same cases, and:
//  - their witnesses show the same mechanism and have a guard in common; or
//  - they are deadlocks at one line; or
//  - with no accesses to go by, each of some operations clashes with each of some others; or
//  - they show on the same types, and the subject's other types are right.
// A cause's summary states only what the witnesses show.

#include "report/causes.hpp"

#include <fmt/ranges.h>

#include "findings/wording.hpp"

namespace atomverify::doc {
namespace {

using Related = std::vector<const Finding*>;
using NameSet = std::set<std::string>;

Entries entries_of(const Related& findings) {
  Entries all;
  for (const Finding* finding : findings) {
    for (const Entries& entry_set : finding->shown_by) {
      all.insert(all.end(), entry_set.begin(), entry_set.end());
    }
  }
  return all;
}

Texts operations_of(const Entries& entries) {
  Texts names;
  for (const auto& [operation, types] : types_by_operation(entries)) {
    names.push_back(operation.name);
  }
  return names;
}

Texts types_of(const Entries& entries) {
  std::set<Label> all;
  for (auto& [operation, types] : types_by_operation(entries)) {
    all.merge(types);
  }
  Texts names;
  std::ranges::transform(all, std::back_inserter(names), &Label::name);
  return names;
}

/// "add uses", "add and sub use"
std::string with_verb(const Texts& subjects, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", in_words(subjects), subjects.size() == 1 ? one : many);
}

std::string at(const SourceLine& source) { return one_line(at_line("", source)); }

bool is_same_guard(const Guard& a, const Guard& b, Mechanism mechanism) {
  if (a.kind == GuardKind::lock) {
    return b.kind == a.kind && a.lock == b.lock && (!a.lock.empty() || a.source == b.source);
  }
  return b.kind == a.kind && (mechanism != Mechanism::atomic_steps || a.source == b.source);
}

bool share_a_guard(const Finding& a, const Finding& b, Mechanism mechanism) {
  return a.guards.empty() || std::ranges::any_of(a.guards, [&](const Guarded& own) {
           return std::ranges::any_of(b.guards, [&](const Guarded& other) {
             return is_same_guard(own.guard, other.guard, mechanism);
           });
         });
}

/// The line at which a deadlock's last thread stays.
std::optional<SourceLine> last_wait(const Finding& finding) {
  const auto& interleaving = finding.witness.interleaving;
  if (finding.kind != FindingKind::deadlock || !interleaving || interleaving->steps.empty()) {
    return std::nullopt;
  }
  const Event& last = interleaving->steps.back();
  return last.file.empty() ? std::nullopt : std::optional(SourceLine{last.file, last.line});
}

/// One for each guard, in the order of their operations.
std::vector<Guarded> guards_of(const Related& findings, Mechanism mechanism) {
  // Two variables may have one name. They are two if a witness has them both.
  const auto clash = [&](const Guard& a, const Guard& b) {
    return mechanism == Mechanism::guards_differ && a.kind == GuardKind::lock && a != b &&
           std::ranges::any_of(findings, [&](const Finding* each) {
             const auto has = [&](const Guard& guard) {
               return std::ranges::any_of(each->guards, [&](const Guarded& guarded) {
                 return static_cast<const Guard&>(guarded.guard) == guard;
               });
             };
             return has(a) && has(b);
           });
  };
  std::vector<Guarded> guards;
  for (const Finding* finding : findings) {
    for (const Guarded& each : finding->guards) {
      const auto same = std::ranges::find_if(guards, [&](const Guarded& known) {
        return is_same_guard(known.guard, each.guard, mechanism) && !clash(known.guard, each.guard);
      });
      if (same == guards.end()) {
        guards.push_back(each);
      } else {
        same->entries.insert(same->entries.end(), each.entries.begin(), each.entries.end());
      }
    }
  }
  std::erase_if(guards, [](const Guarded& each) { return each.entries.empty(); });
  std::ranges::stable_sort(guards, {}, [](const Guarded& each) {
    return std::pair(each.guard.kind, types_by_operation(each.entries).begin()->first);
  });
  return guards;
}

/// Names a guard's entries by their operations, or by their types, if that tells them from the
/// rest.
std::string clause_for(const Guarded& own, const std::vector<Guarded>& all, std::string_view one,
                       std::string_view many) {
  const auto sets_them_apart = [&](Texts (*names_of)(const Entries&)) {
    NameSet seen;
    return std::ranges::all_of(all, [&](const Guarded& each) {
      return std::ranges::all_of(names_of(each.entries),
                                 [&](const std::string& name) { return seen.insert(name).second; });
    });
  };
  if (sets_them_apart(operations_of)) {
    return with_verb(operations_of(own.entries), one, many);
  }
  if (sets_them_apart(types_of)) {
    return fmt::format("calls on {} {}", in_words(types_of(own.entries)), many);
  }
  return fmt::format("{} {}", in_words(operations_with_types(own.entries)),
                     operations_of(own.entries).size() == 1 ? one : many);
}

std::string guards_text(const Related& findings, Mechanism mechanism) {
  const std::vector<Guarded> guards = guards_of(findings, mechanism);
  Texts clauses;
  for (const Guarded& each : guards) {
    const Guard& guard = each.guard;
    if (guard.kind == GuardKind::lock) {
      clauses.push_back(fmt::format("{} the lock{}{}", clause_for(each, guards, "takes", "take"),
                                    at(guard.source),
                                    guard.lock.empty() ? "" : " (" + one_line(guard.lock) + ")"));
    } else if (mechanism == Mechanism::atomic_steps) {
      clauses.push_back(clause_for(each, guards, "takes", "take") +
                        " several atomic steps, the last" + at(guard.source));
    } else {
      clauses.push_back(clause_for(each, guards, "uses", "use") +
                        (guard.kind == GuardKind::atomics
                             ? " hardware atomics"
                             : " plain accesses and no lock, as" + at(guard.source)));
    }
  }
  return fmt::format("{}", fmt::join(clauses, "; "));
}

std::string mechanism_text(const Related& findings, Mechanism mechanism) {
  const Texts operations = operations_of(entries_of(findings));
  switch (mechanism) {
    case Mechanism::guards_differ:
    case Mechanism::unguarded: return guards_text(findings, mechanism);
    case Mechanism::lock_varies:
      return guards_text(findings, mechanism) + ", but not always the same one for a cell";
    case Mechanism::lock_fails:
      return guards_text(findings, mechanism) + ", but it does not keep the calls apart";
    case Mechanism::lock_unordered:
      return guards_text(findings, mechanism) + ", but it does not order their accesses";
    case Mechanism::atomic_steps:
      return guards_text(findings, mechanism) + ", and another call can come between them";
    case Mechanism::returns_new:
      return with_verb(operations, "returns", "return") +
             " the new value, where the adapter promises the old one";
    case Mechanism::returns_old:
      return with_verb(operations, "returns", "return") +
             " the old value, where the adapter promises the new one";
    case Mechanism::wraps: return with_verb(operations, "wraps", "wrap") + " round at a limit";
    case Mechanism::does_not_wrap:
      return with_verb(operations, "does", "do") + " not wrap round at the operand";
    case Mechanism::operands_swapped: break;
  }
  return with_verb(operations, "takes", "take") + " the desired value before the expected one";
}

/// Relates the findings whose witnesses show no mechanism.
class Patterns {
 public:
  Patterns(const Result& result, const Related& findings) : result_(result) {
    for (const Finding* finding : findings) {
      if (const Texts pair = clashing_pair(*finding); !pair.empty()) {
        clashes_[pair[0]].insert(pair[1]);
        clashes_[pair[1]].insert(pair[0]);
      }
    }
  }

  /// A summary that is true of the finding and of any other of its kind that has the same one.
  /// Empty if there is none.
  [[nodiscard]] std::string summary_of(const Finding& finding) const {
    if (const auto wait = last_wait(finding)) {
      return "calls wait for ever" + at(*wait);
    }
    if (const Texts pair = clashing_pair(finding); !pair.empty()) {
      const auto [first, second] = std::minmax({alike(pair[0]), alike(pair[1])});
      return fmt::format("{} not atomic with {}", with_verb(first, "is", "are"), in_words(second));
    }
    const Entries failed = entries_of({&finding});
    const Texts operations = operations_of(failed);
    Entries listed = result_.entries;
    std::erase_if(listed, [&](const Entry& each) {
      return std::ranges::count(operations, each.operation) == 0;
    });
    // After a hang the other types of its line are not tried.
    return finding.kind != FindingKind::hang && types_of(failed).size() < types_of(listed).size() &&
                   finding.witness.threads.size() == 1
               ? fmt::format("something in the code for {}, since no other type shows these",
                             in_words(types_of(failed)))
               : "";
  }

 private:
  static Texts clashing_pair(const Finding& finding) {
    const Texts operations = operations_of(entries_of({&finding}));
    return finding.kind == FindingKind::not_atomic && !finding.mechanism &&
                   operations.size() == 2 && finding.breaks.contains(Case::operations_mixed)
               ? operations
               : Texts{};
  }

  /// The operations that clash with just those that this one does.
  [[nodiscard]] Texts alike(const std::string& operation) const {
    Texts names = operations_of(result_.entries);
    std::erase_if(names, [&](const std::string& each) {
      return !clashes_.contains(each) || clashes_.at(each) != clashes_.at(operation);
    });
    return names;
  }

  const Result& result_;
  std::map<std::string, NameSet> clashes_;
};

struct Group {
  Related findings;
  std::string pattern;
};

/// Whether the group's witnesses have shown the finding's entries under different guards.
bool explains(const Group& group, const Finding& finding) {
  if (group.findings.front()->mechanism != Mechanism::guards_differ ||
      finding.kind != FindingKind::not_atomic) {
    return false;
  }
  const std::vector<Guarded> guards = guards_of(group.findings, Mechanism::guards_differ);
  return std::ranges::all_of(finding.shown_by, [&](const Entries& entry_set) {
    return std::ranges::count_if(guards, [&](const Guarded& each) {
             return std::ranges::any_of(
                 entry_set, [&](const Entry& entry) { return has_like(each.entries, entry); });
           }) > 1;
  });
}

bool belongs_to(const Group& group, const Finding& finding, const std::string& pattern) {
  const Finding& first = *group.findings.front();
  const auto mixes_types = [](const Finding& each) {
    return !each.breaks.contains(Case::operations_mixed);
  };
  if (first.kind != finding.kind || mixes_types(first) != mixes_types(finding)) {
    return false;
  }
  if (!finding.mechanism) {
    return explains(group, finding) || (!pattern.empty() && group.pattern == pattern);
  }
  return first.mechanism == finding.mechanism &&
         std::ranges::any_of(group.findings, [&](const Finding* each) {
           return share_a_guard(finding, *each, *finding.mechanism);
         });
}

/// A finding that belongs to several groups joins them.
void add_to_groups(const Finding& finding, const std::string& pattern, std::vector<Group>& groups) {
  Group* home = nullptr;
  for (Group& group : groups) {
    if (!belongs_to(group, finding, pattern)) {
      continue;
    }
    if (home == nullptr) {
      home = &group;
    } else if (finding.mechanism) {
      std::ranges::copy(std::exchange(group.findings, {}), std::back_inserter(home->findings));
    }
  }
  (home == nullptr ? groups.emplace_back(Group{{}, pattern}) : *home).findings.push_back(&finding);
  std::erase_if(groups, [](const Group& each) { return each.findings.empty(); });
}

}  // namespace

std::vector<Cause> causes_of(const Result& result) {
  Related findings;
  for (const Finding& finding : result.findings) {
    if (!finding.expected) {
      findings.push_back(&finding);
    }
  }
  std::stable_partition(findings.begin(), findings.end(),
                        [](const Finding* each) { return each->mechanism.has_value(); });
  const Patterns patterns(result, findings);
  std::vector<Group> groups;
  for (const Finding* finding : findings) {
    add_to_groups(*finding, finding->mechanism ? "" : patterns.summary_of(*finding), groups);
  }
  std::ranges::sort(groups, {}, [](const Group& each) { return each.findings.front(); });
  std::vector<Cause> causes;
  for (const auto& [members, pattern] : groups) {
    Cause& cause = causes.emplace_back();
    if (const auto mechanism = members.front()->mechanism) {
      cause.summary = mechanism_text(members, *mechanism);
    } else if (members.size() > 1) {
      cause.summary = pattern;
    }
    std::ranges::transform(members, std::back_inserter(cause.findings), &Finding::id);
  }
  return causes;
}

std::string further_findings_text(const Cause& cause) {
  constexpr std::size_t width = 100;
  Texts lines;
  for (const std::string& id : std::span(cause.findings).subspan(1)) {
    if (lines.empty() || lines.back().size() + id.size() + 2 > width) {
      lines.emplace_back();
    }
    lines.back() += "  " + id;
  }
  return lines.empty() ? ""
                       : fmt::format("The same cause gives {}:\n{}\n",
                                     counted(cause.findings.size() - 1, "more finding"),
                                     fmt::join(lines, "\n"));
}

}  // namespace atomverify::doc
