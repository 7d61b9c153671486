// Runs a program without a shell. It uses POSIX alone, so that a test suite need link nothing.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

namespace atomverify::gate::detail {

struct Ending {
  /// As waitpid gives it.
  int status = 0;
  /// Standard output and standard error, together.
  std::string output;
};

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

inline pid_t spawn(std::vector<std::string> command, int output) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) {
    words.push_back(word.data());
  }
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
  }
  return child;
}

/// A program named without a slash is looked for on PATH. Throws std::system_error if it cannot
/// run.
inline Ending run_to_end(const std::vector<std::string>& command) {
  // Unlike a pipe, a file cannot be held open by a process that the child leaves behind.
  const std::unique_ptr<std::FILE, CloseFile> log(std::tmpfile());
  if (!log) {
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  }
  const pid_t child = spawn(command, fileno(log.get()));
  Ending ending;
  while (waitpid(child, &ending.status, 0) < 0) {
    if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot wait for " + command.front());
    }
  }
  std::array<char, 4096> buffer{};
  while (true) {
    const ssize_t count = pread(fileno(log.get()), buffer.data(), buffer.size(),
                                static_cast<off_t>(ending.output.size()));
    if (count <= 0) {
      return ending;
    }
    ending.output.append(buffer.data(), static_cast<std::size_t>(count));
  }
}

}  // namespace atomverify::gate::detail
