#include "report/diff.hpp"

#include "findings/wording.hpp"
#include "system/errors.hpp"

namespace atomverify::doc {
namespace {

std::optional<Memory> memory_of(const Result& result) {
  return result.device ? std::optional(result.device->memory) : std::nullopt;
}

OrNull<Identity> identity_of(const Result* result) {
  if (result == nullptr) {
    return {};
  }
  return {Identity{result->backend, result->subject, {memory_of(*result)}, result->emulated}};
}

/// What two results must agree in.
struct Likeness {
  bool backend = false;
  bool subject = false;
  bool memory = false;

  [[nodiscard]] bool holds(const Result& a, const Result& b) const {
    return (!backend || a.backend == b.backend) && (!subject || a.subject == b.subject) &&
           (!memory || memory_of(a) == memory_of(b));
  }

  /// The one result of the report that ran and is like `model`, or null.
  [[nodiscard]] const Result* only_match(const Report& report, const Result& model) const {
    const auto matches = [&](const Result& each) { return !each.skipped && holds(model, each); };
    return std::ranges::count_if(report.results, matches) == 1
               ? &*std::ranges::find_if(report.results, matches)
               : nullptr;
  }
};

/// One side is null if a result has no counterpart.
struct ResultPair {
  const Result* a = nullptr;
  const Result* b = nullptr;
};

/// Results pair by backend, subject and memory. The rest pair by a part of that, if it singles out
/// one result in each report; so two lone results pair whatever their names. A's order is kept.
std::vector<ResultPair> pair_results(const Report& a, const Report& b) {
  std::vector<ResultPair> pairs;
  std::set<const Result*> taken;
  const auto offer = [&](ResultPair& pair, const Result* candidate) {
    if (pair.b == nullptr && candidate != nullptr && taken.insert(candidate).second) {
      pair.b = candidate;
    }
  };
  for (const Result& result : a.results) {
    pairs.push_back({&result, nullptr});
    for (const Result& candidate : b.results) {
      offer(pairs.back(),
            Likeness{true, true, true}.holds(result, candidate) ? &candidate : nullptr);
    }
  }
  for (const Likeness likeness : {Likeness{.backend = true, .subject = true},
                                  {.backend = true, .memory = true},
                                  {.subject = true, .memory = true},
                                  {.backend = true},
                                  {.subject = true},
                                  {.memory = true},
                                  {}}) {
    for (ResultPair& pair : pairs) {
      if (likeness.only_match(a, *pair.a) == pair.a) {
        offer(pair, likeness.only_match(b, *pair.a));
      }
    }
  }
  for (const Result& result : b.results) {
    if (!taken.contains(&result)) {
      pairs.push_back({nullptr, &result});
    }
  }
  std::erase_if(pairs, [](ResultPair pair) {
    return (pair.a == nullptr || pair.a->skipped) && (pair.b == nullptr || pair.b->skipped);
  });
  return pairs;
}

/// How well two points of one entry answer to each other. Where the machines ran different numbers
/// of threads, they pair by their addresses, or by having one address for each thread.
enum class Fit : std::uint8_t { none, one_address_each, same_addresses, exact };

Fit fit_of(const Point& a, const Point& b) {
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

Speed speed_of(const Entry& entry, const Point& a, const Point& b) {
  const auto count_text = [](std::uint64_t in_a, std::uint64_t in_b, const char* one,
                             const char* many) {
    return in_a == in_b ? fmt::format("{} {}", in_a, in_a == 1 ? one : many)
                        : fmt::format("{} against {} {}", in_a, in_b, many);
  };
  const auto rate = [](const Point& point, double Point::* seconds) {
    return static_cast<double>(point.calls) / point.*seconds;
  };
  return {.item = fmt::format("{}{}, {}, {}", grouped_entries_text({entry}),
                              entry.listing > 0 ? fmt::format(" (form {})", entry.listing + 1) : "",
                              count_text(a.addresses, b.addresses, "address", "addresses"),
                              count_text(a.threads, b.threads, "thread", "threads")),
          .a = rate(a, &Point::median_seconds),
          .b = rate(b, &Point::median_seconds),
          .ratio = rate(b, &Point::median_seconds) / rate(a, &Point::median_seconds),
          .changed = rate(a, &Point::min_seconds) < rate(b, &Point::max_seconds) ||
                     rate(b, &Point::min_seconds) < rate(a, &Point::max_seconds)};
}

std::vector<Speed> speeds_between(const Result& a, const Result& b) {
  std::vector<Speed> speeds;
  for (const Curve& curve : a.bench) {
    const auto other = std::ranges::find_if(b.bench, [&](const Curve& each) {
      return each.entry.is_like(curve.entry) && each.entry.listing == curve.entry.listing;
    });
    if (other == b.bench.end() || other->points.empty()) {
      continue;
    }
    for (const Point& point : curve.points) {
      const auto fit = [&](const Point& each) { return fit_of(point, each); };
      if (const Point best = std::ranges::max(other->points, {}, fit); fit(best) != Fit::none) {
        speeds.push_back(speed_of(curve.entry, point, best));
      }
    }
  }
  return speeds;
}

std::map<std::string, std::string> setup_of(const Run& run) {
  return {{"action", std::string(name_of(run.action))},
          {"version", run.version.value_or("")},
          {"threads", run.threads ? std::to_string(*run.threads) : ""},
          {"machine", run.machine ? fmt::format("{}, {}, {} cores", run.machine->system,
                                                run.machine->architecture, run.machine->cores)
                                  : ""}};
}

std::string row(std::string_view label, std::string_view content) {
  return fmt::format("  {:<15} {}\n", label, one_line(content));
}

std::string differences_text(const std::vector<Difference>& differences) {
  std::string text;
  for (const auto& [topic, results, item, a, b, note, counts] : differences) {
    text += row(name_of(topic), item + ": " +
                                    (a && b ? *a + " -> " + *b
                                     : a    ? *a + " (only in A)"
                                            : b.value_or("") + " (only in B)"));
    text += note ? row("", "  " + note->substr(0, note->find('\n'))) : "";
  }
  return text;
}

std::string speed_text(const Speed& speed) {
  // Three digits, or as many as stand before the point.
  const auto figure = [](double number) {
    return number < 100 ? fmt::format("{:.3g}", number) : fmt::format("{:.0f}", number);
  };
  const char* change = speed.ratio > 1 ? "faster" : "slower";
  return row("speed", fmt::format("{}: {} -> {} M calls/s, ratio {}, {}", speed.item,
                                  figure(speed.a / 1e6), figure(speed.b / 1e6), figure(speed.ratio),
                                  speed.changed ? change : "within the spread"));
}

std::string heading_of(ResultPair pair) {
  Texts titles;
  bool emulated = false;
  for (const Result* result : {pair.a, pair.b}) {
    if (result != nullptr) {
      titles.push_back(
          result->title() +
          (result->device ? fmt::format(" ({} memory)", name_of(result->device->memory)) : ""));
      emulated = emulated || result->emulated;
    }
  }
  return titles.front() + (titles.back() != titles.front() ? " -> " + titles.back() : "") + '\n' +
         (emulated ? "  An emulated result speaks of the header's logic, never of hardware.\n"
                   : "");
}

void add_pair(ResultPair pair, Diff& diff) {
  const auto [a, b] = pair;
  const auto verdict_of = [](const Result* result) {
    return result != nullptr ? std::string(name_of(result->verdict)) : "";
  };
  const bool has_both = a != nullptr && b != nullptr;
  const Compared results{identity_of(a), identity_of(b)};
  const std::vector<Difference> differences =
      has_both ? differences_between(*a, *b)
               : std::vector{difference(Topic::result, "verdict", verdict_of(a), verdict_of(b))};
  diff.text += heading_of(pair) + differences_text(differences);
  if (std::ranges::none_of(differences, &Difference::counts)) {
    diff.text += row("verdict", verdict_of(a) + " in both");
  }
  for (const Difference& each : differences) {
    diff.comparison.differences.emplace_back(each).results = {results};
  }
  for (const Speed& speed : has_both ? speeds_between(*a, *b) : std::vector<Speed>{}) {
    diff.comparison.speeds.emplace_back(speed).results = results;
    diff.text += speed_text(speed);
  }
  diff.text += '\n';
}

}  // namespace

Diff diff_reports(const std::filesystem::path& a, const std::filesystem::path& b) {
  const Report first = read_report(a);
  const Report second = read_report(b);
  if (first.results.empty() && second.results.empty()) {
    throw Error("neither {} nor {} holds a result to compare", a.string(), b.string());
  }
  Diff diff{{.a = a, .b = b}};
  std::vector<Difference>& differences = diff.comparison.differences;
  differences = setup_differences(setup_of(first.run), setup_of(second.run));
  if (first.run.verdict != second.run.verdict) {
    differences.push_back(difference(Topic::verdict, "report",
                                     std::string(name_of(first.run.verdict)),
                                     std::string(name_of(second.run.verdict)),
                                     first.run.error.value_or(second.run.error.value_or(""))));
  }
  diff.text = fmt::format("A {} -> B {}\n{}\n", one_line(a.string()), one_line(b.string()),
                          differences_text(differences));
  for (const ResultPair pair : pair_results(first, second)) {
    add_pair(pair, diff);
  }
  const auto count =
      static_cast<std::uint64_t>(std::ranges::count_if(differences, &Difference::counts));
  diff.comparison.verdict = count == 0 ? Verdict::pass : Verdict::violation;
  diff.text += count == 0 ? "The results are the same, in all that both runs examined.\n"
                          : fmt::format("The results differ in {}.\n", counted(count, "way"));
  return diff;
}

}  // namespace atomverify::doc
