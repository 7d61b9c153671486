#include "report/matrix_text.hpp"

#include <fmt/format.h>

#include "campaign/matrix.hpp"
#include "report/notation.hpp"

namespace atomverify {
namespace {

std::string cases_text(const Result& result, const Promise& promise) {
  const auto cell = [&](Case contract) {
    const Verdict verdict =
        std::ranges::find(result.cases, contract, &CaseVerdict::contract)->verdict;
    const CellState state = verdict == Verdict::pass && (result.stress || result.explore)
                                ? CellState::held
                            : verdict == Verdict::violation ? CellState::broken
                                                            : CellState::no_evidence;
    return fmt::format("case {} {} ({}promised)", name_of(contract), name_of(state),
                       implies(promise.strongest, contract) ? "" : "not ");
  };
  const auto line = [](std::string_view label, const std::string& left, const std::string& right) {
    return fmt::format("  {:<19}{:<33}{}\n", label, left, right);
  };
  return line("", "same type", "types or sizes mixed") +
         line("same operation", cell(Case::nothing_mixed), cell(Case::types_mixed)) +
         line("operations mixed", cell(Case::operations_mixed), cell(Case::everything_mixed)) +
         fmt::format("  Promised by {}: {}.\n", promise.by, promise.conditions);
}

std::string grid_text(const Grid& grid) {
  std::size_t width = 0;
  for (const Label& label : grid.labels) {
    width = std::max(width, label.name.size());
  }
  std::string text = fmt::format("  {:{}}  {}\n", "", width, list_names(grid.labels, " "));
  for (std::size_t row = 0; row < grid.labels.size(); ++row) {
    text += fmt::format("  {:{}} ", grid.labels[row].name, width);
    for (std::size_t column = 0; column < grid.labels.size(); ++column) {
      const char symbol = "+X?."[static_cast<std::size_t>(grid.cells[row][column].state())];
      text += fmt::format(" {:^{}}", symbol, grid.labels[column].name.size());
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

}  // namespace

std::string matrix_text(const Result& result) {
  const Matrix matrix = matrix_of(result);
  std::string text = fmt::format(
      "{}\nOperation against operation, on one type:\n{}\nType against type, in one "
      "operation:\n{}\n"
      "  + held   X broken   ? no evidence, or left out for a simpler finding   . absent\n\n"
      "Operations that may share an address:\n",
      cases_text(result, matrix.promised), grid_text(matrix.operations), grid_text(matrix.types));
  for (const std::vector<std::size_t>& group : matrix.groups) {
    text += ' ';
    for (const std::size_t member : group) {
      text += ' ' + matrix.operations.labels[member].name;
    }
    text += '\n';
  }
  return text + (matrix.groups.empty() ? "  none\n\n" : "\n");
}

}  // namespace atomverify
