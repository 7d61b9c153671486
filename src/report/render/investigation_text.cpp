// The tables of `matrix`, `probe` and `bench`.

#include <fmt/ranges.h>

#include "findings/wording.hpp"
#include "report/render/render.hpp"

namespace atomverify::doc {
namespace {

std::string cases_text(const Result& result, const Promised& promised) {
  const bool was_raced = result.evidence.stress || result.evidence.explore;
  const auto cell = [&](Case contract) {
    const Verdict verdict = std::ranges::find(result.cases, contract, &CaseVerdict::case_)->verdict;
    const CellState state = verdict == Verdict::pass && was_raced ? CellState::held
                            : verdict == Verdict::violation       ? CellState::broken
                                                                  : CellState::no_evidence;
    return fmt::format("case {} {} ({}promised)", name_of(contract), name_of(state),
                       promised.cases.contains(contract) ? "" : "not ");
  };
  const auto line = [](std::string_view label, const std::string& left, const std::string& right) {
    return fmt::format("  {:<19}{:<33}{}\n", label, left, right);
  };
  return line("", "same type", "types or sizes mixed") +
         line("same operation", cell(Case::nothing_mixed), cell(Case::types_mixed)) +
         line("operations mixed", cell(Case::operations_mixed), cell(Case::everything_mixed)) +
         fmt::format("  Promised by {}: {}.\n", promised.by, promised.conditions);
}

std::string grid_text(const Grid& grid) {
  std::size_t width = 0;
  for (const std::string& label : grid.labels) {
    width = std::max(width, label.size());
  }
  std::string text = fmt::format("  {:{}}  {}\n", "", width, fmt::join(grid.labels, " "));
  for (std::size_t row = 0; row < grid.labels.size(); ++row) {
    text += fmt::format("  {:{}} ", grid.labels[row], width);
    for (std::size_t column = 0; column < grid.labels.size(); ++column) {
      const char symbol = "+X?."[static_cast<std::size_t>(grid.cells[row][column].state)];
      text += fmt::format(" {:^{}}", symbol, grid.labels[column].size());
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::string milliseconds(double seconds) {
  return fmt::format("{:.{}f}", seconds * 1e3, seconds < 0.1 ? 2 : 0);
}

std::string verdicts_text(const Result& result) {
  Texts verdicts;
  for (const CaseVerdict& each : result.cases) {
    verdicts.push_back(fmt::format("case {} {}", name_of(each.case_), name_of(each.verdict)));
  }
  return fmt::format("{}", fmt::join(verdicts, ", "));
}

std::string kept_orders_text(const Result& result) {
  std::map<std::pair<MemoryOrder, bool>, Entries> by_answer;
  for (const Claim& each : result.orders) {
    if (each.keeps) {
      by_answer[{*each.keeps, each.relaxed_if_unchanged}].push_back(each.entry);
    }
  }
  std::string text = "order: Which is the strongest order that it was seen to keep?\n";
  for (const auto& [answer, entries] : by_answer) {
    text += fmt::format("  {:<14} {}\n", name_of(answer.first), claims_text(entries));
    text += answer.second ? fmt::format("  {:<14} but it acquires only if it writes\n", "") : "";
  }
  return by_answer.empty() ? text + "  none could be seen\n" : text;
}

}  // namespace

std::string matrix_text(const Result& result) {
  const Matrix& matrix = result.matrix.value();
  std::string text = fmt::format(
      "{}\nOperation against operation, on one type:\n{}\nType against type, in one "
      "operation:\n{}\n"
      "  + held   X broken   ? no evidence, or left out for a simpler finding   . absent\n\n"
      "Operations that may share an address:\n",
      cases_text(result, matrix.promised), grid_text(matrix.operations), grid_text(matrix.types));
  for (const Texts& group : matrix.groups) {
    text += fmt::format("  {}\n", fmt::join(group, " "));
  }
  return text + (matrix.groups.empty() ? "  none\n\n" : "\n");
}

std::string probe_text(const Result& result) {
  std::string text;
  for (const auto& [policy, question, answers] : result.probe) {
    text += fmt::format("{}: {}\n{}", name_of(policy), question,
                        answers.empty() ? "  no operation is concerned\n" : "");
    for (const Answer& answer : answers) {
      text += fmt::format("  {:<14} {}\n  {:<14} {}\n", name_of(answer.side),
                          entries_text(answer.entries), "", answer.shown_by);
    }
  }
  return text + kept_orders_text(result) + '\n';
}

std::string bench_text(const Report& report) {
  struct Row {
    const Result* result;
    Point point;
    std::string who;
  };
  std::map<std::pair<Label, Label>, std::vector<Row>> tables;
  std::size_t width = 0;
  for (const Result& result : report.results) {
    for (const auto& [entry, points] : result.bench) {
      const auto [operation, types] = *types_by_operation({entry}).begin();
      const std::string who = fmt::format("{}, line {}", result.title(), entry.line);
      width = std::max(width, who.size());
      for (const Point& point : points) {
        tables[{operation, *types.begin()}].push_back({&result, point, who});
      }
    }
  }
  std::string text;
  for (auto& [labels, rows] : tables) {
    std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.point.addresses; });
    text +=
        fmt::format("{} on {}:\n  {:>9}  {:>9}  {:<{}}  {:>10}  {:>9}  {:>19}  {:>9}  verdict\n",
                    labels.first.name, labels.second.name, "addresses", "threads", "subject", width,
                    "calls", "median ms", "fastest to slowest", "M calls/s");
    for (const auto& [result, point, who] : rows) {
      text +=
          fmt::format("  {:>9}  {:>9}  {:<{}}  {:>10}  {:>9}  {:>19}  {:>9.1f}  {}\n",
                      grouped(point.addresses), grouped(point.threads), who, width,
                      grouped(point.calls), milliseconds(point.median_seconds),
                      milliseconds(point.min_seconds) + " to " + milliseconds(point.max_seconds),
                      point.calls_per_second / 1e6, verdicts_text(*result));
    }
    text += '\n';
  }
  return text;
}

}  // namespace atomverify::doc
