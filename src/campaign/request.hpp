// What the user asked for.
#pragma once

#include <optional>
#include <vector>

#include "adapter/subject.hpp"
#include "engines/plan.hpp"

namespace atomverify {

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
  std::optional<Seconds> time;
  Seconds patience{60};
  int threads = 2;
  std::uint64_t seed = 0;
};

}  // namespace atomverify
