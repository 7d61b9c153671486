#include "diff/speeds.hpp"

#include <fmt/format.h>

namespace atomverify::diff {
namespace {

enum class Fit : std::uint8_t { none, one_address_each, same_addresses, exact };

Fit fit_of(const BenchPoint& a, const BenchPoint& b) {
  if (a.entry != b.entry || a.listing != b.listing) {
    return Fit::none;
  }
  if (a.addresses == b.addresses && a.threads == b.threads) {
    return Fit::exact;
  }
  const bool a_shares = a.addresses < a.threads;
  const bool b_shares = b.addresses < b.threads;
  if (!a_shares && !b_shares) {
    return Fit::one_address_each;
  }
  return a_shares == b_shares && a.addresses == b.addresses ? Fit::same_addresses : Fit::none;
}

/// "2 threads", or "2 against 8 threads"
std::string count_text(std::uint64_t a, std::uint64_t b, const char* one, const char* many) {
  return a == b ? fmt::format("{} {}", a, a == 1 ? one : many)
                : fmt::format("{} against {} {}", a, b, many);
}

std::string point_text(const BenchPoint& a, const BenchPoint& b) {
  return fmt::format("{}{}, {}, {}", entries_text({a.entry}),
                     a.listing > 0 ? fmt::format(" (form {})", a.listing + 1) : "",
                     count_text(a.addresses, b.addresses, "address", "addresses"),
                     count_text(a.threads, b.threads, "thread", "threads"));
}

}  // namespace

std::vector<SpeedRatio> speed_ratios(const ResultSummary& a, const ResultSummary& b) {
  std::vector<SpeedRatio> ratios;
  for (const BenchPoint& point : a.bench) {
    const auto fit = [&](const BenchPoint& other) { return fit_of(point, other); };
    const auto best = std::ranges::max_element(b.bench, {}, fit);
    if (best != b.bench.end() && fit(*best) != Fit::none) {
      ratios.push_back({point_text(point, *best), point.speed, best->speed});
    }
  }
  return ratios;
}

}  // namespace atomverify::diff
