#include "diff/diff_text.hpp"

#include <fmt/format.h>

namespace atomverify::diff {
namespace {

std::string row(std::string_view label, std::string_view content) {
  return fmt::format("  {:<15} {}\n", label, content);
}

std::string change_text(const Change& change) {
  std::string sides = change.a + " -> " + change.b;
  if (change.a.empty() || change.b.empty()) {
    sides = change.b.empty() ? change.a + " (only in A)" : change.b + " (only in B)";
  }
  const std::string_view first_line =
      std::string_view(change.note).substr(0, change.note.find('\n'));
  return row(name_of(change.topic), change.item + ": " + sides) +
         (first_line.empty() ? "" : row("", fmt::format("  {}", first_line)));
}

std::string changes_text(const Changes& changes) {
  std::string text;
  for (const Change& change : changes) {
    text += change_text(change);
  }
  return text;
}

/// Three digits, or as many as stand before the point.
std::string figure(double number) {
  return number < 100 ? fmt::format("{:.3g}", number) : fmt::format("{:.0f}", number);
}

std::string speed_text(const SpeedRatio& speed) {
  std::string judgement = "within the spread";
  if (speed.is_change()) {
    judgement = speed.ratio() > 1 ? "faster" : "slower";
  }
  return row("speed", fmt::format("{}: {} -> {} M calls/s, ratio {}, {}", speed.item,
                                  figure(speed.a.median / 1e6), figure(speed.b.median / 1e6),
                                  figure(speed.ratio()), judgement));
}

std::string pair_text(const PairComparison& pair) {
  const auto [a, b] = pair.results;
  std::string text = (a != nullptr ? a : b)->title();
  if (a != nullptr && b != nullptr && a->title() != b->title()) {
    text += " -> " + b->title();
  }
  text += '\n';
  if ((a != nullptr && a->emulated) || (b != nullptr && b->emulated)) {
    text += "  An emulated result speaks of the header's logic, never of hardware.\n";
  }
  text += changes_text(pair.changes);
  if (std::ranges::none_of(pair.changes, &Change::is_of_results)) {
    text += row("verdict", a->verdict + " in both");
  }
  for (const SpeedRatio& speed : pair.speeds) {
    text += speed_text(speed);
  }
  return text + '\n';
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  std::string text = fmt::format("A {} -> B {}\n{}\n", comparison.a.string(), comparison.b.string(),
                                 changes_text(comparison.changes));
  for (const PairComparison& pair : comparison.pairs) {
    text += pair_text(pair);
  }
  const std::ptrdiff_t count = comparison.changed_results();
  if (count == 0) {
    return text + "The results are the same, in all that both runs examined.\n";
  }
  return text + fmt::format("The results differ in {} {}.\n", count, count == 1 ? "way" : "ways");
}

}  // namespace atomverify::diff
