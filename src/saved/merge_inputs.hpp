// Reads the reports to merge, and checks that they belong together.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "saved/fields.hpp"

namespace atomverify::saved {

struct ShardLabel {
  /// As the user typed it, from 0 to `count`.
  int index;
  int count;
  std::string campaign;

  [[nodiscard]] int part() const { return index % count; }
};

struct Input {
  std::string file;
  Json report;
  std::optional<ShardLabel> shard;
  /// False for a checkpoint.
  bool complete;
  Verdict verdict;
};

using Inputs = std::vector<Input>;

/// Either whole reports in the given order, or distinct shards of one campaign by rising index.
Inputs read_inputs(const std::vector<std::filesystem::path>& paths);

/// A sentence that names the shards that are not there; empty if all are.
std::string missing_shards(const Inputs& inputs);

}  // namespace atomverify::saved
