#include "engines/explore/operand_rows.hpp"

#include <fmt/format.h>

#include "findings/notation.hpp"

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

}  // namespace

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

}  // namespace atomverify
