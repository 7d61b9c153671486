// Runs the real `verify` in a folder of its own, whose name has a space.
#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <thread>

#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace atomverify::testing {

using Json = nlohmann::json;

inline const std::string verify_path = ATOMVERIFY_VERIFY;
inline const std::filesystem::path source_folder = ATOMVERIFY_SOURCE;

/// A file of the source tree, as a word of a command line.
inline std::string in_source(const std::string& name) { return join_words({source_folder / name}); }

std::size_t occurrences(const std::string& text, const std::string& piece);

/// A wrapper that writes the id of `verify` to the file `pid`.
inline const std::string telling_its_id =
    R"(sh -c 'echo $$ > pid.new; mv pid.new pid; exec "$@"' sh)";

inline const std::string correct_add =
    "ops.add<int>([](int* p, int v) { return __atomic_fetch_add(p, v, 0); });";
inline const std::string library_add = "ops.add<int>([](int* p, int v) { return lib_add(p, v); });";

struct Run {
  int code = 0;
  std::string out;
  std::string err;

  /// Of a run with `--json -`.
  [[nodiscard]] Json json() const { return Json::parse(out); }
  [[nodiscard]] Json result() const { return json().at("results").at(0); }
  [[nodiscard]] std::vector<std::string> ids() const;
  [[nodiscard]] std::set<std::string> id_set() const;
  /// Throws if there is none.
  [[nodiscard]] Json finding(const std::string& id) const;
  [[nodiscard]] std::string proof(const std::string& id) const { return finding(id).at("proof"); }
};

/// A wrapper that leaves `verify` one core.
std::string on_one_core();

/// Waits for up to a minute.
template <class Condition>
bool eventually(Condition holds) {
  for (int attempt = 0; attempt < 6000 && !holds(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return holds();
}

class Workspace {
 public:
  Workspace();

  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const {
    return folder_ / name;
  }
  void write(const std::string& name, const std::string& text) const;
  [[nodiscard]] Json json(const std::string& name) const {
    return Json::parse(read_file(path(name)));
  }

  /// Writes adapter.cpp. `preamble` starts on line 2, and the listing follows on the next line.
  void write_adapter(const std::string& listing, const std::string& preamble = "") const;

  /// Starts `verify` with a fixed seed, behind a wrapper such as `taskset -c 0`.
  [[nodiscard]] std::unique_ptr<Subprocess> start(const std::string& arguments,
                                                  const std::string& wrapper = "") const;
  Run finish(Subprocess& process) const;
  [[nodiscard]] Run verify(const std::string& arguments, const std::string& wrapper = "") const;

  /// Another program, after any `NAME=VALUE`.
  [[nodiscard]] Run run_program(const Command& command) const;

  /// A short gate on adapter.cpp, with a JSON report.
  [[nodiscard]] Run gate(const std::string& arguments = "") const;

 private:
  [[nodiscard]] std::unique_ptr<Subprocess> start_program(const Command& command) const;

  ScratchFolder scratch_;
  std::filesystem::path folder_;
};

}  // namespace atomverify::testing
