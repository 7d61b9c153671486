// Claimed orders in words.

#include <fmt/ranges.h>

#include "findings/wording.hpp"
#include "report/report.hpp"

namespace atomverify::doc {
namespace {

/// Operations that claim the same orders, by those orders.
std::map<std::set<MemoryOrder>, Entries> by_orders(const Entries& entries) {
  std::map<std::pair<std::string, std::string>, std::set<MemoryOrder>> orders;
  for (const Entry& entry : entries) {
    orders[{entry.operation, entry.type}].insert(entry.order.value_or(MemoryOrder::relaxed));
  }
  std::map<std::set<MemoryOrder>, Entries> groups;
  for (const Entry& entry : entries) {
    groups[orders.at({entry.operation, entry.type})].push_back(entry);
  }
  return groups;
}

}  // namespace

std::string claims_text(const Entries& entries) {
  Texts parts;
  for (const auto& [orders, group] : by_orders(entries)) {
    for (const std::string& part : operations_with_types(group)) {
      parts.push_back(
          orders == std::set{MemoryOrder::relaxed} ? part : part + " as " + list_names(orders));
    }
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

EvidenceRows Result::order_rows() const {
  EvidenceRows rows;
  const auto add = [&](const std::string& text, bool detail = false) {
    rows.push_back({rows.empty() ? "orders" : "", text, detail});
  };
  Entries held;
  std::map<MemoryOrder, Entries> partly_held;
  std::uint64_t tests = 0;
  for (const Claim& each : orders) {
    tests += each.tests;
    if (each.state == ClaimState::held) {
      held.push_back(each.entry);
    } else if (each.state == ClaimState::partly_held && each.keeps > MemoryOrder::relaxed) {
      partly_held[each.keeps.value_or(MemoryOrder{})].push_back(each.entry);
    }
  }
  if (!held.empty()) {
    add("kept as claimed: " + claims_text(held));
  }
  for (const auto& [order, members] : partly_held) {
    add(fmt::format("kept as far as {}: {}", name_of(order), claims_text(members)));
  }
  std::map<std::string, Entries> gaps;
  for (const NotCovered& each : not_covered) {
    if (each.of_order) {
      std::ranges::copy(each.entries, std::back_inserter(gaps[each.why]));
    }
  }
  for (const auto& [why, members] : gaps) {
    add(fmt::format("not covered: {}: {}", claims_text(members), why));
  }
  if (!rows.empty() && tests > 0) {
    add(counted(tests, "litmus test") + ", judged by the axioms", true);
  }
  return rows;
}

}  // namespace atomverify::doc
