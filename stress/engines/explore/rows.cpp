#include "engines/explore/rows.hpp"

#include <fmt/ranges.h>

#include "findings/wording.hpp"

namespace atomverify {
namespace {

/// "a.hpp:3, 7-9"
std::string ranges_text(const std::string& file, const std::vector<int>& lines) {
  constexpr int most_ranges = 12;
  std::string text = file;
  std::size_t next = 0;
  for (int ranges = 0; ranges < most_ranges && next < lines.size(); ++ranges) {
    const std::size_t first = next++;
    while (next < lines.size() && lines[next] == lines[next - 1] + 1) {
      ++next;
    }
    text += fmt::format("{}{}", first == 0 ? ":" : ", ", lines[first]);
    text += next - first > 1 ? fmt::format("-{}", lines[next - 1]) : "";
  }
  return next == lines.size() ? text : text + " and " + counted(lines.size() - next, "more line");
}

std::string stale_reads_text(const ExploreEvidence& explore) {
  if (explore.memory_model == MemoryModel::sc) {
    return "no read was made stale (memory model sc)";
  }
  return fmt::format("one read in a run may be stale (memory model {}): {}",
                     name_of(explore.memory_model),
                     explore.stale_reads == 0 ? "none could make a difference"
                                              : grouped(explore.stale_reads) + " injected");
}

EvidenceRows schedule_rows(const ExploreEvidence& explore, bool violation) {
  std::uint64_t all_scenarios = 0;
  EvidenceRows stages;
  for (const auto& [bounds, pairs, exhausted, scenarios] : explore.stages) {
    all_scenarios += scenarios;
    const std::string of_pairs = grouped(exhausted) + " of " + counted(pairs, "pair") + ", in ";
    if (pairs > 0 || scenarios > 0) {
      // In a pass, a stage that fell short or that rests on an assumption is no detail.
      stages.push_back(
          {"",
           fmt::format(
               "  {}: {}{}{}", name_of(bounds), pairs > 0 ? of_pairs : "",
               counted(scenarios, "scenario"),
               bounds == Depth::long_mix ? ", assuming that no loop counts its retries" : ""),
           violation || (exhausted == pairs && bounds != Depth::long_mix)});
    }
  }
  EvidenceRows rows{{"explore", fmt::format("every interleaving of {} was run",
                                            counted(all_scenarios, "small scenario"))},
                    {"",
                     fmt::format("{} in {:.1f} s",
                                 explore.states > 0 ? counted(explore.states, "state")
                                                    : counted(explore.schedules, "schedule"),
                                 explore.seconds),
                     true}};
  rows.insert(rows.end(), stages.begin(), stages.end());
  rows.push_back(
      {"",
       explore.states > 0
           ? "spins followed to their end"
           : fmt::format("spins followed for {} accesses; {}", grouped(explore.longest_spin),
                         explore.sees_weak_cas
                             ? counted(explore.spurious_failures, "weak CAS failure") + " injected"
                             : "clang hides weak CAS failures"),
       true});
  rows.push_back({"", stale_reads_text(explore)});
  return rows;
}

std::string first_few(const NameSet& all) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names(all.begin(), all.end());
  if (names.size() > most_named) {
    names[most_named - 1] = counted(names.size() - most_named + 1, "other");
    names.resize(most_named);
  }
  return in_words(names);
}

std::string stage_text(const HistoryEvidence& stage) {
  const std::string sampled = fmt::format("; {} only sampled, of {}", grouped(stage.sampled),
                                          first_few(stage.sampled_pairs));
  return fmt::format("  {}: {} of {}, in {}{}", name_of(stage.stage), grouped(stage.pairs_reached),
                     counted(stage.pairs, "pair"),
                     counted(stage.exhausted + stage.sampled, "scenario"),
                     stage.sampled > 0 ? sampled : "");
}

EvidenceRows history_rows(const ExploreEvidence& evidence) {
  std::vector<std::string> tried;
  std::vector<std::string> untried;
  bool in_part = false;
  EvidenceRows details;
  for (const HistoryEvidence& stage : evidence.histories) {
    if (stage.pairs > 0) {
      (stage.pairs_reached > 0 ? tried : untried).emplace_back(name_of(stage.stage));
      in_part = in_part || stage.sampled > 0 ||
                (stage.pairs_reached > 0 && stage.pairs_reached < stage.pairs);
      details.push_back({"", stage_text(stage), true});
    }
  }
  EvidenceRows rows;
  if (!evidence.sampled.empty()) {
    rows.push_back({"", "too many schedules, so only sampled: " + first_few(evidence.sampled)});
  }
  if (!tried.empty()) {
    rows.push_back({"", fmt::format("also tried{}: {}", in_part ? ", in part by samples" : "",
                                    fmt::join(tried, ", "))});
  }
  if (!untried.empty()) {
    rows.push_back({"", fmt::format("not reached: {}", fmt::join(untried, ", "))});
  }
  rows.insert(rows.end(), details.begin(), details.end());
  return rows;
}

EvidenceRows operand_rows(const OperandEvidence& operands) {
  EvidenceRows rows{
      {"operands",
       fmt::format("steered by branches and comparisons in {} alone, to {} that met every partner",
                   counted(operands.calls_alone, "call"),
                   counted(operands.discoveries, "rare path")),
       true},
      {"",
       fmt::format("{} in all, with relations for {} of {} sides of pairs",
                   counted(operands.races, "race"), grouped(operands.relation_sides_raced),
                   grouped(operands.relation_sides)),
       true}};
  if (!operands.finished) {
    rows.front() = {"operands",
                    "the search for rare operands ran out of time; a longer --time finishes it"};
  }
  return rows;
}

EvidenceRows line_rows(const std::optional<LineCoverage>& lines) {
  if (!lines || lines->files.empty()) {
    return {{"lines", "not known: " + (lines ? std::string(lines->unavailable)
                                             : "exploration did not come to its end")}};
  }
  std::size_t raced = 0;
  std::size_t all = 0;
  for (const FileCoverage& file : lines->files) {
    raced += file.raced.size();
    all += file.raced.size() + file.never_raced.size() + file.partly_ran.size() +
           file.never_ran.size();
  }
  EvidenceRows rows{
      {"lines", fmt::format("{} of the {} that the adapter reaches ran in an explored race",
                            grouped(raced), counted(all, "line"))}};
  for (const auto& [what, list] : {std::pair("never ran", &FileCoverage::never_ran),
                                   std::pair("ran only in part", &FileCoverage::partly_ran),
                                   std::pair("never ran in a race", &FileCoverage::never_raced)}) {
    constexpr std::size_t most_files = 4;
    std::size_t files = 0;
    for (const FileCoverage& file : lines->files) {
      if (!(file.*list).empty()) {
        rows.push_back({"", fmt::format("{}: {}", what, ranges_text(file.file, file.*list)),
                        ++files > most_files});
      }
    }
    if (files > most_files) {
      rows.push_back({"", fmt::format("{}: lines of {} in all, which --details lists", what,
                                      counted(files, "file"))});
    }
  }
  return rows;
}

}  // namespace

EvidenceRows exploration_rows(const ExploreEvidence& explore, bool violation) {
  if (explore.schedules == 0) {
    return {};
  }
  EvidenceRows rows = schedule_rows(explore, violation);
  if (!violation && explore.operands) {
    std::ranges::move(history_rows(explore), std::back_inserter(rows));
    std::ranges::move(operand_rows(*explore.operands), std::back_inserter(rows));
    std::ranges::move(line_rows(explore.lines), std::back_inserter(rows));
  }
  return rows;
}

}  // namespace atomverify
