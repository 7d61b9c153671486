// Runs the compiler and its kin.
#pragma once

#include <stop_token>

#include "system/subprocess.hpp"

namespace atomverify {

struct ToolOutput {
  ExitStatus status;
  std::string out;
  std::string errors;
};

/// Starts at once, so that several can run together.
class Tool {
 public:
  explicit Tool(const Launch& launch) : log_(launch.log), process_(launch) {}

  /// Throws Interrupted if asked to stop.
  ToolOutput finish(const std::stop_token& stop = {});

 private:
  std::filesystem::path log_;
  Subprocess process_;
};

}  // namespace atomverify
