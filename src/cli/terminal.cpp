#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "findings/wording.hpp"
#include "system/environment.hpp"

namespace atomverify {
namespace {

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
}

std::size_t columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

bool wants_colour() {
  return is_terminal(STDOUT_FILENO) && environment_variable("NO_COLOR").empty();
}

ProgressLine::ProgressLine() : enabled_(is_terminal(STDERR_FILENO)) {}

ProgressLine::~ProgressLine() {
  if (length_ > 0) {
    replace_with("");
    std::fputs("\r", stderr);
  }
}

void ProgressLine::show(std::string_view activity, const Result& result) {
  if (!enabled_) {
    return;
  }
  std::string line = fmt::format("{}: {}", name_of(result.backend), activity);
  if (!result.pairs.empty()) {
    const Coverage& pairs = result.pairs.begin()->second.coverage(Case::everything_mixed);
    line += fmt::format(", {} of {} pairs settled", grouped(pairs.total - pairs.without_evidence),
                        grouped(pairs.total));
  }
  line += result.witnesses.empty() && !result.sighting ? "" : ", violation found";
  replace_with(line.substr(0, columns() - 1));
}

void ProgressLine::replace_with(const std::string& line) {
  // Spaces erase the old line, so that no escape sequence is needed.
  const std::string padding(length_ - std::min(length_, line.size()), ' ');
  std::fputs(('\r' + line + padding).c_str(), stderr);
  length_ = line.size();
}

}  // namespace atomverify
