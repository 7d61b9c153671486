// What the user asked for.
#pragma once

#include <optional>
#include <vector>

#include "adapter/subject.hpp"
#include "engines/plan.hpp"
#include "host/cores.hpp"
#include "saved/expectations.hpp"

namespace atomverify {

/// A subject, and where it is to run.
struct Configuration {
  Backend backend{};
  Subject subject;
  DeviceOptions device;
  /// For CUDA and HIP, real or emulated. If empty, the device's own.
  std::string architecture;
};

/// The commands that run a subject.
enum class Action : std::uint8_t { gate, matrix, probe, bench, replay };

template <>
struct Naming<Action> {
  static constexpr std::array names{"gate", "matrix", "probe", "bench", "replay"};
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
  std::vector<Requirement> requirements;
  std::vector<Expectation> expectations;
  Tolerance tolerance = Tolerance::none;
  std::optional<Shard> shard;
  /// In each run of a benchmark.
  std::optional<std::size_t> calls;
  std::optional<Seconds> time;
  Seconds patience{60};
  int threads = 2;
  /// Exploration needs no cores, so it takes three threads unless the user has set a limit.
  int explored_threads = 3;
  std::vector<int> cores = usable_cores();
  std::uint64_t seed = 0;

  [[nodiscard]] bool needs_instrumentation() const;

  /// Empty if it is another vendor's.
  [[nodiscard]] std::string architecture_for(Backend backend) const {
    return backend->takes_architecture(architecture) ? architecture : "";
  }

  /// All that is to run, in order.
  [[nodiscard]] std::vector<Configuration> configurations() const;
};

inline bool supports(Backend backend, Engine engine) {
  return (engine != Engine::explore || backend->explorable) &&
         (engine != Engine::tsan || backend->instrumentable);
}

}  // namespace atomverify
