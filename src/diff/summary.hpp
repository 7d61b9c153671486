// The part of a report that two runs can be compared by. Names stay as the report spells them,
// since an adapter may define its own operations and types.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace atomverify::diff {

using Names = std::set<std::string>;

/// An operation on a type, in whatever form and on whatever line it is listed.
struct Entry {
  std::string operation;
  std::string type;

  std::strong_ordering operator<=>(const Entry&) const = default;
};

using Entries = std::set<Entry>;

/// "add, sub on i32, i64; min on f32"
std::string entries_text(const Entries& entries);

/// A finding or a data-race warning, with what a run must include to meet it.
struct Fault {
  std::string summary;
  std::string engine;
  /// The cases that it breaks. Empty for a warning.
  std::set<int> cases;
  /// Each set of entries that showed it together.
  std::vector<Entries> entry_sets;
  /// It is a fault only under `--require`.
  bool needs_requirement = false;
};

/// By an id that depends on neither seed nor lines.
using Faults = std::map<std::string, Fault>;

/// The state of each cell that is not absent, by its two labels in alphabetical order.
using Grid = std::map<std::pair<std::string, std::string>, std::string>;

/// In calls per second.
struct Speed {
  double slowest = 0;
  double median = 0;
  double fastest = 0;
};

struct BenchPoint {
  Entry entry;
  /// Tells apart the forms of one entry.
  int listing = 0;
  std::uint64_t addresses = 0;
  std::uint64_t threads = 0;
  Speed speed;
};

/// Parts of the set-up, such as the compiler, by name. One that does not apply is empty.
using Settings = std::map<std::string, std::string>;

struct ResultSummary {
  std::string backend;
  std::string subject;
  std::string memory;
  std::string verdict;
  bool skipped = false;
  bool emulated = false;
  bool has_requirements = false;
  Settings settings;
  Names engines;
  Entries entries;

  std::map<int, std::string> case_verdicts;
  std::map<std::string, std::string> replay_verdicts;
  Faults findings;
  Faults races;
  Grid operation_grid;
  Grid type_grid;
  std::vector<Names> groups;
  /// By policy: the sides that the forms of each entry take.
  std::map<std::string, std::map<Entry, Names>> probe;
  /// By engine, or `every_engine`: why each entry is not covered.
  std::map<std::string, std::map<Entry, std::string>> not_covered;
  std::vector<BenchPoint> bench;

  /// "plain on cuda (shared memory)"
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool covers(const std::string& engine, const Entry& entry) const;
};

inline constexpr const char* every_engine = "all";

struct ReportSummary {
  std::string verdict;
  /// Only if nothing ran.
  std::string error;
  Settings settings;
  std::vector<ResultSummary> results;
};

/// Throws Error, naming the file, if it is no report or a field is malformed.
ReportSummary read_summary(const std::filesystem::path& path);

}  // namespace atomverify::diff
