// What only a terminal gets: colour, and a line that shows progress.
#pragma once

#include <string_view>

#include "campaign/result.hpp"

namespace atomverify {

/// Whether standard output is a terminal, and NO_COLOR is unset or empty.
bool wants_colour();

/// Rewrites one line on standard error, if that is a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::string_view activity, const Result& result);

 private:
  void replace_with(const std::string& line);

  bool enabled_;
  std::size_t length_ = 0;
};

}  // namespace atomverify
