// What the user asked for.
#pragma once

#include "host/cores.hpp"
#include "report/expectations.hpp"
#include "system/errors.hpp"

namespace atomverify {

/// A subject, and where it is to run.
struct Configuration {
  Backend backend{};
  Subject subject;
  DeviceOptions device;
  /// For CUDA and HIP, real or emulated. If empty, the device's own.
  std::string architecture;
};

struct Request {
  Action action = Action::gate;
  std::vector<Case> cases{Case::operations_mixed};
  /// In a replay: empty, unless the witnesses are to run elsewhere than the report says.
  std::vector<Backend> backends{Backend{}};
  /// Under `--backend all`, a backend that is unavailable is skipped.
  bool any_backend = false;
  /// Several only in a benchmark.
  std::vector<Subject> subjects = {Subject{}};
  DeviceOptions device;
  /// In a probe: every kind of memory is asked, and one that is unavailable is skipped.
  bool any_memory = false;
  /// If empty, the device's own.
  std::string architecture;
  /// Names in lower case, since an adapter may add its own. An empty filter keeps everything.
  std::vector<std::string> operations;
  std::vector<std::string> types;
  /// If empty, the backend's default engines.
  std::vector<Engine> engines;
  /// Under `--engine all`, an engine that cannot run is left out.
  bool any_engine = false;
  bool fail_on_race = false;
  /// If not set, the backend's default, or in a replay the report's.
  std::optional<MemoryModel> memory_model;
  std::vector<Requirement> requirements;
  std::vector<doc::Expectation> expectations;
  Tolerance tolerance = Tolerance::none;
  std::optional<Shard> shard;
  /// In each run of a benchmark.
  std::optional<std::size_t> calls;
  std::optional<Seconds> time;
  Seconds patience{60};
  int threads = 2;
  /// Exploration needs no cores, so it takes three threads unless the user has set a limit.
  int explored_threads = 3;
  int thread_limit = max_threads;
  std::vector<int> cores = usable_cores();
  std::uint64_t seed = 0;

  /// Empty if it is another vendor's.
  [[nodiscard]] std::string architecture_for(Backend backend) const {
    return backend->takes_architecture(architecture) ? architecture : "";
  }

  /// All that is to run, in order.
  [[nodiscard]] std::vector<Configuration> configurations() const;

  /// Those asked for that run on the backend, or else its default ones.
  [[nodiscard]] std::vector<Engine> engines_on(Backend backend) const;
};

/// The subject offers nothing that the request asks for. Under `--backend all` another backend's
/// may.
class NothingToTest : public Error {
 public:
  using Error::Error;
};

/// The entries that pass --ops and --types. Throws NothingToTest, naming what there is, if none
/// does.
std::vector<EntryIndex> select_entries(const Entries& entries, const Request& request);

/// Throws NothingToTest if a name in --ops or --types is neither built in nor defined by these
/// entries.
void require_known_names(const Entries& entries, const Request& request);

/// The names in --ops and --types that no selected entry has.
std::vector<std::string> unmatched_filters(const Entries& entries,
                                           const std::vector<EntryIndex>& selected,
                                           const Request& request);

/// The value of --ops or --types that selects them.
std::string filter_for(const std::set<Label>& labels, std::string_view separator = ",");

}  // namespace atomverify
