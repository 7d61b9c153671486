#include "system/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <boost/process/start_dir.hpp>
#include <boost/program_options/parsers.hpp>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "system/errors.hpp"
#include "system/interrupt.hpp"

namespace atomverify {

namespace process = boost::process;

struct Subprocess::Parts {
  process::pipe output;
  process::child child;
  bool stopped = false;
};

std::string ExitStatus::describe() const {
  return signal != 0 ? fmt::format("signal {}, {}", signal, strsignal(signal))
                     : fmt::format("exit code {}", code);
}

Subprocess::Subprocess(const Launch& launch) : parts_(std::make_unique<Parts>()) {
  const auto tie_to_parent = [parent = getpid(), &launch](auto&) {
    // Its own group keeps Ctrl-C from the child, and lets `stop` reach the child's children.
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
      _exit(1);
    }
    if (!launch.log.empty()) {
      dup2(open(launch.log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), STDERR_FILENO);
    }
  };
  process::opstream input;
  std::error_code error;
  parts_->child = process::child(
      process::exe = launch.command.front(),
      process::args = Command(launch.command.begin() + 1, launch.command.end()),
      process::start_dir = launch.directory.empty() ? "." : launch.directory.string(),
      (process::std_in < input), (process::std_out > parts_->output),
      process::extend::on_exec_setup = tie_to_parent, error);
  if (error) {
    throw Error("cannot run {}: {}", launch.command.front(), error.message());
  }
  // If the child has ended already, its status tells why.
  input << launch.input << std::flush;
  input.pipe().close();
}

Subprocess::~Subprocess() { stop(); }

std::optional<std::string> Subprocess::read(std::chrono::milliseconds timeout) {
  throw_if_interrupted();
  const bool running = parts_->child.running();
  pollfd source{parts_->output.native_source(), POLLIN, 0};
  if (poll(&source, 1, running ? static_cast<int>(timeout.count()) : 0) > 0) {
    std::array<char, 1 << 16> buffer;
    const ssize_t count = ::read(source.fd, buffer.data(), buffer.size());
    if (count > 0) {
      return std::string(buffer.data(), static_cast<std::size_t>(count));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(running ? 1 : 0));
  }
  return running ? std::optional<std::string>("") : std::nullopt;
}

ExitStatus Subprocess::status() const {
  const int status = parts_->child.native_exit_code();
  return WIFSIGNALED(status) ? ExitStatus{0, WTERMSIG(status)} : ExitStatus{WEXITSTATUS(status), 0};
}

void Subprocess::stop() {
  if (std::exchange(parts_->stopped, true)) {
    return;
  }
  std::error_code ignored;
  // A compiler removes its temporary files if it is asked first.
  kill(-parts_->child.id(), SIGTERM);
  for (int wait = 0; wait < 50 && parts_->child.running(ignored); ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  kill(-parts_->child.id(), SIGKILL);
  parts_->child.wait(ignored);
}

std::chrono::duration<double> Subprocess::main_thread_time() const {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{0}/task/{0}/stat", parts_->child.id())), line);
  // User and system time are the 12th and 13th fields after the name; see proc(5).
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = 0; field < 11; ++field) {
    fields >> skipped;
  }
  double user = 0;
  double system = 0;
  fields >> user >> system;
  return std::chrono::duration<double>((user + system) / static_cast<double>(sysconf(_SC_CLK_TCK)));
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const std::string path =
      name.find('/') != std::string::npos ? name : process::search_path(name).string();
  if (access(path.c_str(), X_OK) != 0 || !std::filesystem::is_regular_file(path)) {
    return std::nullopt;
  }
  return std::filesystem::absolute(path);
}

Command split_words(const std::string& text) {
  try {
    return boost::program_options::split_unix(text, " \t\r\n");
  } catch (const std::runtime_error& error) {
    throw Error("cannot split '{}' into words: {}", text, error.what());
  }
}

std::string join_words(Command words) {
  for (std::string& word : words) {
    for (const std::string special : {"\\", "'", "\"", " "}) {
      boost::replace_all(word, special, "\\" + special);
    }
  }
  return boost::join(words, " ");
}

std::string shell_text(const Command& command) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("+,-./:=@_", c) != nullptr;
  };
  std::string text;
  for (const std::string& word : command) {
    text += text.empty() ? "" : " ";
    text += !word.empty() && std::ranges::all_of(word, is_plain)
                ? word
                : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
  }
  return text;
}

}  // namespace atomverify
