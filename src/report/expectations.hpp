// Known findings, which `--expect` tolerates.
#pragma once

#include "report/report.hpp"

namespace atomverify::doc {

inline constexpr int expectations_format = 1;

struct Expectation {
  std::string id;
  std::string reason;
  /// Each limits what is tolerated, unless it is empty.
  std::set<std::string> types;
  std::set<std::string> backends;
  /// The searches that found it, such as "explore on omp". Only those can tell that it has gone.
  std::set<std::string> found_by;

  bool operator==(const Expectation&) const = default;

  [[nodiscard]] bool admits_type(std::string_view type) const;
  [[nodiscard]] bool admits(Backend backend) const;
};

/// What a result does not tell of how far its run reached.
struct Reach {
  /// All that the adapter lists, selected or not.
  Entries listed;
  /// The most threads that an engine could use.
  int threads = 0;
  /// Whether the user lowered that number.
  bool threads_limited = false;
  bool fail_on_race = false;
  /// The engines whose time ended before they had been through every pair.
  std::set<Engine> unfinished;
};

/// Set if the run would surely have met the finding, and did not. An expectation that does not say
/// which search found it takes all of the backend's default engines.
std::optional<Gone> gone_from(const Result& result, const Reach& reach,
                              const Expectation& expected);

/// With the report's findings added, by id. An earlier expectation keeps its reason, and is dropped
/// only once it has gone from everywhere that it is known to be.
std::vector<Expectation> brought_up_to_date(const std::vector<Expectation>& earlier,
                                            const Report& report);

/// Throws Error with the file, the line and the cause.
std::vector<Expectation> read_expectations(const std::filesystem::path& path);

std::string expectations_text(const Report& report, const std::vector<Expectation>& earlier);

}  // namespace atomverify::doc
