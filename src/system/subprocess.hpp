// A child process. Neither it nor its own children outlive its owner, however that ends.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "system/words.hpp"

namespace atomverify {

struct ExitStatus {
  int code = 0;
  /// Not 0 if a signal ended the process.
  int signal = 0;

  [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0; }
  [[nodiscard]] std::string describe() const;
};

struct Launch {
  /// Starts with the path of the program.
  Command command;
  std::string input;
  /// Takes standard error. If empty, the child shares ours.
  std::filesystem::path log;
  /// If empty, the child starts in ours.
  std::filesystem::path directory;
  /// Variables that it gets beside ours, or in their place.
  std::map<std::string, std::string> environment;
  /// If set, is given standard error during `read` and `stop`, in the place of the log.
  std::function<void(std::string_view)> on_error_output;
};

class Subprocess {
 public:
  explicit Subprocess(const Launch& launch);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  /// What arrived on standard output within `timeout`; nothing once the child has ended and all is
  /// read. Throws Interrupted after Ctrl-C.
  std::optional<std::string> read(std::chrono::milliseconds timeout);

  /// Valid once `read` has returned nothing.
  [[nodiscard]] ExitStatus status() const;

  /// Ends the child and every process that it started.
  void stop();

  /// The CPU time of one of the child's threads, by its id; 0 for the main one.
  [[nodiscard]] std::chrono::duration<double> thread_time(int thread) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// The absolute path of a program given by path or by name.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Ctrl-C and its kin end the search, not the process, so that findings are still reported.
/// Not a std::exception, so that it is never mistaken for an error.
struct Interrupted {};

/// Starts noting SIGINT, SIGTERM and SIGHUP, and makes a failed write an error instead of a signal.
void catch_signals();

void throw_if_interrupted();

}  // namespace atomverify
