// Keeps the report files true while a run goes on, so that a killed run leaves what it had found,
// and never an earlier run's pass.
#pragma once

#include "campaign/result.hpp"
#include "cli/outputs.hpp"

namespace atomverify {

class Checkpoints {
 public:
  Checkpoints(const Outputs& outputs, const Report& report);

  /// Called often, so that what one call leaves out the next can save.
  void save_if_new(const Result& so_far);

 private:
  Outputs files_;
  const Report& report_;
  /// How many results and witnesses the files hold.
  std::optional<std::pair<std::size_t, std::size_t>> saved_;
  Stopwatch since_saving_;
};

}  // namespace atomverify
