// The files that a command writes, and what it prints.
#pragma once

#include "report/render/render.hpp"

namespace atomverify {

inline constexpr const char* write_expect_option = "--write-expect";

class Outputs {
 public:
  /// By option: a path, or "-" for standard output.
  std::map<std::string, std::string> paths;
  /// What the file of expectations is to keep.
  std::vector<doc::Expectation> earlier;

  /// Whether a report takes the place of the text.
  [[nodiscard]] bool takes_standard_output() const;

  /// Puts the shard's number in place of `{shard}`. If `always`, a path without one gets it before
  /// its extension, since every process was given the same.
  void number_for(const std::string& shard, bool always);

  /// Throws Error now if one cannot be written, or would take the place of an input or of another.
  void check(const std::vector<std::string>& inputs) const;

  /// Writes each whole or not at all. If one fails, throws Error after trying the others.
  void write(const doc::Report& report) const;

  void write_to(const std::string& option, const std::string& text) const;

  /// Writes an unfinished report to the files, so that a run that is killed leaves what it had
  /// found, and never an earlier run's pass. If it cannot, the last report will meet the same
  /// trouble, and tell of it.
  void checkpoint(doc::Report report) const;

 private:
  /// The files that hold something of this run.
  mutable std::set<std::string> written_;
};

bool is_same_file(const std::string& first, const std::string& second);

/// Opens the null device in place of each standard stream that is closed, or else the next file or
/// pipe would take its number. Returns whether standard output was open.
bool open_standard_streams();

/// On GitHub Actions, prints annotations and adds to the job's summary.
void tell_github(const Outputs& outputs, const doc::Report& report);

/// On GitHub Actions, nothing that these two print can be taken for a workflow command.
void print(const std::string& text);
void complain(const std::string& message);

/// Throws Error if anything that was printed is lost.
void require_printed();

}  // namespace atomverify
