#include "report/bench_text.hpp"

#include <fmt/format.h>

#include <map>

#include "report/notation.hpp"

namespace atomverify {
namespace {

std::string milliseconds(double seconds) {
  return fmt::format("{:.{}f}", seconds * 1e3, seconds < 0.1 ? 2 : 0);
}

std::string verdicts_text(const Result& result) {
  std::string text;
  for (const auto& [contract, verdict] : result.cases) {
    text +=
        fmt::format("{}case {} {}", text.empty() ? "" : ", ", name_of(contract), name_of(verdict));
  }
  return text;
}

}  // namespace

std::string bench_text(const Report& report) {
  struct Row {
    const Result* result;
    const Timing* timing;
    std::string who;
  };
  std::map<std::pair<Label, Label>, std::vector<Row>> tables;
  std::size_t width = 0;
  for (const Result& result : report.results) {
    for (const Timing& timing : result.timings) {
      const Entry& entry = result.description.entries.at(timing.entry);
      auto& rows = tables[{operation_label(entry), type_label(entry)}];
      rows.push_back({&result, &timing,
                      fmt::format("{} on {}, line {}", result.subject.name, name_of(result.backend),
                                  entry.line)});
      width = std::max(width, rows.back().who.size());
    }
  }
  std::string text;
  for (auto& [labels, rows] : tables) {
    std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.timing->addresses; });
    const Timing& first = *rows.front().timing;
    text += fmt::format("{} on {}: {}\n  {:>9}  {:>9}  {:<{}}  {:>9}  {:>19}  {:>9}  verdict\n",
                        labels.first.name, labels.second.name, counted(first.calls, "call"),
                        "addresses", "threads", "subject", width, "median ms", "fastest to slowest",
                        "M calls/s");
    for (const auto& [result, timing, who] : rows) {
      text += fmt::format(
          "  {:>9}  {:>9}  {:<{}}  {:>9}  {:>19}  {:>9.1f}  {}\n", grouped(timing->addresses),
          grouped(timing->lanes), who, width, milliseconds(timing->median()),
          milliseconds(timing->seconds.front()) + " to " + milliseconds(timing->seconds.back()),
          timing->calls_per_second() / 1e6, verdicts_text(*result));
    }
    text += '\n';
  }
  return text;
}

}  // namespace atomverify
