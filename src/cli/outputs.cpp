#include "cli/outputs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstdio>
#include <fstream>

#include "system/console.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {
bool Outputs::takes_standard_output() const {
  return std::ranges::any_of(paths, [](const auto& each) { return each.second == "-"; });
}

void Outputs::number_for(const std::string& shard, bool always) {
  for (auto& [option, path] : paths) {
    if (always && !path.empty() && path != "-" && !is_stream(path) &&
        path.find("{shard}") == std::string::npos) {
      path.insert(path.size() - std::filesystem::path(path).extension().string().size(),
                  ".{shard}");
    }
    boost::replace_all(path, "{shard}", shard);
  }
}

void Outputs::check(const std::vector<std::string>& inputs) const {
  std::set<std::filesystem::path> taken;
  for (const auto& [option, path] : paths) {
    if (path.empty()) {
      throw Error("{} takes a file, or - for standard output", option);
    }
    if (!taken.insert(std::filesystem::absolute(path).lexically_normal()).second) {
      throw Error("{} {} would overwrite another report", option, path);
    }
    if (path == "-") {
      continue;
    }
    for (const std::string& input : inputs) {
      if (is_same_file(path, input)) {
        throw Error("{} {} would overwrite an input", option, path);
      }
    }
    require_writable(path);
  }
}

void Outputs::write_to(const std::string& option, const std::string& text) const {
  const std::string& path = paths.at(option);
  if (path == "-") {
    print(text);
    return;
  }
  try {
    write_whole(path, text);
    written_.insert(path);
  } catch (const Error&) {
    // An earlier run's report must not stand for this one's.
    std::error_code ignored;
    if (option != write_expect_option && !written_.contains(path) && !is_stream(path) &&
        std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), W_OK) == 0 &&
        !std::filesystem::remove(path, ignored)) {
      std::filesystem::resize_file(path, 0, ignored);
    }
    throw;
  }
}

void Outputs::write(const doc::Report& report) const {
  std::exception_ptr failure;
  const auto try_to_write = [&](const char* option, const auto& render) {
    try {
      if (paths.contains(option)) {
        write_to(option, render(report));
      }
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  };
  for (const doc::Format& format : doc::formats) {
    try_to_write(format.option, format.render);
  }
  // A run that failed says nothing of which findings to expect.
  if (report.run.verdict != Verdict::error) {
    try_to_write(write_expect_option,
                 [&](const doc::Report& whole) { return expectations_text(whole, earlier); });
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void Outputs::checkpoint(doc::Report report) const {
  report.run.complete = false;
  for (const doc::Format& format : doc::formats) {
    // A stream would take each checkpoint as a report.
    const auto path = paths.find(format.option);
    if (path == paths.end() || path->second == "-" || is_stream(path->second)) {
      continue;
    }
    try {
      write_to(format.option, format.render(report));
    } catch (const Error&) {
      continue;
    }
  }
}

bool is_same_file(const std::string& first, const std::string& second) {
  std::error_code missing;
  return std::filesystem::equivalent(first, second, missing);
}

bool open_standard_streams() {
  const bool has_output = fcntl(STDOUT_FILENO, F_GETFD) != -1;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == -1) {
      open("/dev/null", O_RDWR);
    }
  }
  return has_output;
}

void tell_github(const Outputs& outputs, const doc::Report& report) {
  if (!is_on_github()) {
    return;
  }
  std::fputs(github_annotations(report).c_str(), outputs.takes_standard_output() ? stderr : stdout);
  if (const char* summary = std::getenv("GITHUB_STEP_SUMMARY")) {
    if (!(std::ofstream(summary, std::ios::app) << github_summary(report) << std::flush)) {
      complain(fmt::format("cannot add to the job's summary in {}", summary));
    }
  }
}

void print(const std::string& text) { put(text, stdout); }

void complain(const std::string& message) { put("error: " + message + '\n', stderr); }

void require_printed() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error("cannot write to standard output");
  }
}

}  // namespace atomverify
