#include "campaign/subject_output.hpp"

#include <cctype>
#include <utility>

#include "system/console.hpp"

namespace atomverify {
namespace {

/// Bounds the memory that a subject which prints in every call can take. Past them all is shown.
constexpr std::size_t most_lines_remembered = 100'000;
constexpr std::size_t most_bytes_kept = 1 << 16;

/// Hashes of what all workers have printed.
struct Printed {
  std::unordered_set<std::size_t> lines;
  /// Of the workers that have ended.
  std::unordered_set<std::size_t> shapes;
};

Printed& printed() {
  static Printed all;
  return all;
}

std::size_t shape_of(const std::string& line) {
  std::string shape;
  bool in_number = false;
  for (const char each : line) {
    const auto byte = static_cast<unsigned char>(each);
    in_number = std::isdigit(byte) != 0 || (in_number && (std::isxdigit(byte) != 0 || each == 'x'));
    shape.append(in_number ? 0 : 1, each);
  }
  return std::hash<std::string>{}(shape);
}

}  // namespace

SubjectOutput::~SubjectOutput() {
  take(line_.empty() ? "" : "\n");
  printed().shapes.merge(shapes_);
}

void SubjectOutput::take(std::string_view text) {
  for (const char each : text) {
    line_ += each;
    if (each == '\n' || line_.size() == most_bytes_kept) {
      take_line();
    }
  }
}

void SubjectOutput::show_the_rest() {
  take(line_.empty() ? "" : "\n");
  put(std::exchange(held_back_, ""), stderr);
}

void SubjectOutput::take_line() {
  const std::string line = std::exchange(line_, "");
  Printed& all = printed();
  if (all.lines.size() < most_lines_remembered) {
    if (!all.lines.insert(std::hash<std::string>{}(line)).second) {
      return;
    }
    if (const std::size_t shape = shape_of(line); !all.shapes.contains(shape)) {
      shapes_.insert(shape);
    } else if (held_back_.size() < most_bytes_kept) {
      held_back_ += line;
      return;
    }
  }
  put(line, stderr);
}

}  // namespace atomverify
