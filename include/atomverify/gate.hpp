// The gate as a function, for a test suite:
//
//   const Result result = check(Adapter{"atomics_adapter.cpp", {"include"}}, Case::four);
//
// It runs the `verify` program, so a subject that crashes or hangs cannot take the suite with it.
// Compiles as C++17 or later, and needs no library. See docs/gating.md.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "atomverify/gate/child_process.hpp"

// The target atomverify::gate defines this as a full path.
#ifndef ATOMVERIFY_PROGRAM
#define ATOMVERIFY_PROGRAM "verify"
#endif

namespace atomverify::gate {

enum class Case { one = 1, two, three, four };
/// `Options::backend_name` takes these and any other.
enum class Backend { omp, threads, cuda, hip, opencl, cuda_emulated, hip_emulated, ptx };

/// The values are verify's exit codes.
enum class Verdict { pass, violation, error, inconclusive, unavailable };

/// A subject that `verify list` shows.
struct Builtin {
  std::string name;
};

/// An adapter for verify to compile.
struct Adapter {
  std::string file;
  std::vector<std::string> include_folders{};
  /// Each is NAME or NAME=VALUE.
  std::vector<std::string> definitions{};
};

/// An adapter that atomverify_add_module has compiled.
struct Module {
  std::string file;
};

using Subject = std::variant<Builtin, Adapter, Module>;

struct Options {
  Backend backend = Backend::omp;
  /// A file of known findings, which do not fail the check.
  std::optional<std::string> expect{};
  /// Without a seed, each run draws a fresh one.
  std::optional<std::uint64_t> seed = 1;
  /// The time to search. By default it grows with the number of pairs.
  std::optional<std::chrono::milliseconds> time{};
  /// Any other options of verify, a word each.
  std::vector<std::string> arguments{};
  std::string program = ATOMVERIFY_PROGRAM;
  /// Any backend that `verify list` shows, in place of `backend`.
  std::string backend_name{};
};

struct Result {
  Verdict verdict = Verdict::error;
  /// What verify printed: the witnesses, the evidence for a pass, or the error.
  std::string report;

  explicit operator bool() const { return verdict == Verdict::pass; }
};

inline std::ostream& operator<<(std::ostream& stream, Verdict verdict) {
  constexpr const char* names[] = {"pass", "violation", "error", "inconclusive", "unavailable"};
  return stream << names[static_cast<int>(verdict)];
}

inline std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << result.report;
}

namespace detail {

using Words = std::vector<std::string>;

inline Words words_for(const Builtin& subject) { return {"--subject", subject.name}; }

inline Words words_for(const Module& subject) { return {"--module", subject.file}; }

inline Words words_for(const Adapter& subject) {
  Words words{"--adapter", subject.file};
  for (const std::string& folder : subject.include_folders) {
    words.insert(words.end(), {"-I", folder});
  }
  for (const std::string& definition : subject.definitions) {
    words.insert(words.end(), {"-D", definition});
  }
  return words;
}

inline Words command_for(const Subject& subject, Case contract, const Options& options) {
  constexpr const char* backends[] = {"omp",    "threads",       "cuda",         "hip",
                                      "opencl", "cuda-emulated", "hip-emulated", "ptx"};
  Words words = std::visit([](const auto& each) { return words_for(each); }, subject);
  words.insert(words.begin(), options.program);
  words.insert(words.end(),
               {"--case", std::to_string(static_cast<int>(contract)), "--backend",
                options.backend_name.empty() ? backends[static_cast<int>(options.backend)]
                                             : options.backend_name});
  if (options.expect) {
    words.insert(words.end(), {"--expect", *options.expect});
  }
  if (options.seed) {
    words.insert(words.end(), {"--seed", std::to_string(*options.seed)});
  }
  if (options.time) {
    words.insert(words.end(), {"--time", std::to_string(options.time->count()) + "ms"});
  }
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());
  return words;
}

inline Result result_of(Ending ending) {
  const bool exited = WIFEXITED(ending.status);
  const int number = exited ? WEXITSTATUS(ending.status) : WTERMSIG(ending.status);
  if (exited && number <= static_cast<int>(Verdict::unavailable)) {
    return {static_cast<Verdict>(number), std::move(ending.output)};
  }
  return {Verdict::error, ending.output + "error: verify ended with " +
                              (exited ? "exit code " : "signal ") + std::to_string(number) + '\n'};
}

}  // namespace detail

/// Does the subject keep the contract? Takes seconds, and wants the cores to itself. If verify
/// cannot run, the verdict is `error`.
[[nodiscard]] inline Result check(const Subject& subject, Case contract = Case::four,
                                  const Options& options = {}) {
  try {
    return detail::result_of(detail::run_to_end(detail::command_for(subject, contract, options)));
  } catch (const std::system_error& cause) {
    return {Verdict::error, std::string("error: ") + cause.what() + '\n'};
  }
}

}  // namespace atomverify::gate
