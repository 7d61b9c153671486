// What the user asked for.
#pragma once

#include <optional>
#include <vector>

#include "adapter/subject.hpp"
#include "engines/plan.hpp"

namespace atomverify {

/// A subject, and where it is to run.
struct Venue {
  Backend backend{};
  Subject subject;
  DeviceOptions device;
  /// For CUDA and HIP, real or emulated. If empty, the device's own.
  std::string architecture;
};

struct Request {
  std::vector<Case> cases{Case::operations_mixed};
  /// In a replay: empty, unless the witnesses are to run elsewhere than the report says.
  std::vector<Backend> backends{Backend::omp};
  /// Under `--backend all`, a backend that is unavailable is skipped.
  bool any_backend = false;
  Subject subject;
  DeviceOptions device;
  /// If empty, the device's own.
  std::string architecture;
  /// An empty filter keeps everything.
  std::vector<Operation> operations;
  std::vector<ValueType> types;
  /// If empty, the backend's default engines.
  std::vector<Engine> engines;
  /// Under `--engine all`, an engine that cannot run is left out.
  bool any_engine = false;
  bool fail_on_race = false;
  std::optional<Seconds> time;
  Seconds patience{60};
  int threads = 2;
  /// Exploration needs no cores, so it takes three threads unless the user has set a limit.
  int explored_threads = 3;
  std::uint64_t seed = 0;

  [[nodiscard]] Venue venue(Backend backend) const {
    return {backend, subject, device, has_architecture(backend, architecture) ? architecture : ""};
  }
};

constexpr bool supports(Backend backend, Engine engine) {
  return !is_device(backend) || (engine != Engine::explore && engine != Engine::tsan);
}

}  // namespace atomverify
