// Passes on what a subject prints. A run starts dozens of workers, and each would repeat the
// library's start-up message, so a line is shown only once.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

namespace atomverify {

/// Of one worker.
class SubjectOutput {
 public:
  SubjectOutput() = default;
  SubjectOutput(const SubjectOutput&) = delete;
  SubjectOutput& operator=(const SubjectOutput&) = delete;
  ~SubjectOutput();

  /// Holds back a line that an earlier worker printed with other numbers, such as its process id.
  void take(std::string_view text);

  /// Shows what was held back, since it may tell why the worker crashed.
  void show_the_rest();

 private:
  void take_line();

  std::string line_;
  std::string held_back_;
  /// Its lines, without their numbers.
  std::unordered_set<std::size_t> shapes_;
};

}  // namespace atomverify
