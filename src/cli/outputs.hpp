// The files that a command writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/shard.hpp"
#include "saved/expectations.hpp"

namespace atomverify {

/// Each is a path, or "-" for standard output.
struct Outputs {
  std::optional<std::string> json, junit, html, expectations;
  /// What the file of expectations is to keep.
  std::vector<Expectation> earlier;

  /// Whether a report takes the place of the text.
  [[nodiscard]] bool takes_standard_output() const;

  /// Puts the shard's number in place of `{shard}`. If `always`, a path without one gets it before
  /// its extension, since every process was given the same.
  void number_for(Shard shard, bool always);

  /// Throws Error now if one cannot be written, or would take the place of an input or of another.
  void check(const std::vector<std::string>& inputs) const;

  /// Writes each whole or not at all. If one fails, throws Error after trying the others.
  void write(const std::string& report_json) const;
};

/// On GitHub Actions, prints annotations and adds to the job's summary.
void tell_github(const Outputs& outputs, const std::string& report_json);

void print(const std::string& text);

/// Throws Error if anything that was printed is lost.
void require_printed();

void complain(const std::string& message);

}  // namespace atomverify
