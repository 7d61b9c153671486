#include "system/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <boost/process/start_dir.hpp>
#include <csignal>
#include <cstring>
#include <fstream>
#include <initializer_list>
#include <sstream>
#include <thread>
#include <utility>

#include "system/errors.hpp"

namespace atomverify {

namespace process = boost::process;

/// A pipe that only this process can write to. When that end closes, even by SIGKILL, the kernel
/// kills the process group that holds the other; see F_SETSIG in fcntl(2).
class Lifeline {
 public:
  Lifeline() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) {
      throw MachineError("cannot start a process: {}", std::strerror(errno));
    }
  }
  Lifeline(const Lifeline&) = delete;
  Lifeline& operator=(const Lifeline&) = delete;
  ~Lifeline() {
    close(ends_[0]);
    close(ends_[1]);
  }

  /// Between fork and exec, in the leader of a group.
  void take_hold() const {
    fcntl(ends_[0], F_SETOWN, -getpid());
    fcntl(ends_[0], F_SETSIG, SIGKILL);
    fcntl(ends_[0], F_SETFL, O_ASYNC);
    fcntl(ends_[0], F_SETFD, 0);
  }

 private:
  std::array<int, 2> ends_{};
};

struct Subprocess::Parts {
  Lifeline lifeline;
  process::pipe output;
  process::pipe error_output;
  std::function<void(std::string_view)> on_error_output;
  process::child child;
  bool stopped = false;

  /// One read takes all that a pipe holds.
  void pass_on_error_output() const {
    if (pollfd source{error_output.native_source(), POLLIN, 0}; poll(&source, 1, 0) > 0) {
      on_error_output(read_some(source.fd));
    }
  }

  static std::string read_some(int descriptor) {
    std::array<char, 1 << 16> buffer;
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
  }
};

std::string ExitStatus::describe() const {
  return signal != 0 ? fmt::format("signal {}, {}", signal, strsignal(signal))
                     : fmt::format("exit code {}", code);
}

Subprocess::Subprocess(const Launch& launch) : parts_(std::make_unique<Parts>()) {
  parts_->on_error_output = launch.on_error_output;
  // We keep the writing end too, so the pipe is readable only when it holds something.
  for (const int end : {parts_->error_output.native_source(), parts_->error_output.native_sink()}) {
    fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  const auto tie_to_parent = [&](auto&) {
    // Its own group keeps Ctrl-C from the child, and lets `stop` reach the child's children.
    setpgid(0, 0);
    parts_->lifeline.take_hold();
    if (launch.on_error_output) {
      dup2(parts_->error_output.native_sink(), STDERR_FILENO);
    } else if (!launch.log.empty()) {
      dup2(open(launch.log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), STDERR_FILENO);
    }
  };
  process::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : launch.environment) {
    environment[name] = value;
  }
  process::opstream input;
  std::error_code error;
  parts_->child = process::child(
      process::exe = launch.command.front(),
      process::args = Command(launch.command.begin() + 1, launch.command.end()),
      process::start_dir = launch.directory.empty() ? "." : launch.directory.string(), environment,
      (process::std_in < input), (process::std_out > parts_->output),
      process::extend::on_exec_setup = tie_to_parent, error);
  if (error) {
    throw MachineError("cannot run {}: {}", launch.command.front(), error.message());
  }
  // If the child has ended already, its status tells why.
  input << launch.input << std::flush;
  input.pipe().close();
}

Subprocess::~Subprocess() { stop(); }

std::optional<std::string> Subprocess::read(std::chrono::milliseconds timeout) {
  throw_if_interrupted();
  const bool running = parts_->child.running();
  std::array sources{pollfd{parts_->output.native_source(), POLLIN, 0},
                     pollfd{parts_->error_output.native_source(), POLLIN, 0}};
  poll(sources.data(), sources.size(), running ? static_cast<int>(timeout.count()) : 0);
  parts_->pass_on_error_output();
  if (sources[0].revents != 0) {
    if (std::string text = Parts::read_some(sources[0].fd); !text.empty()) {
      return text;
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
  for (int wait = 0; wait < 1000 && parts_->child.running(ignored); ++wait) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  kill(-parts_->child.id(), SIGKILL);
  parts_->child.wait(ignored);
  parts_->pass_on_error_output();
}

std::chrono::duration<double> Subprocess::thread_time(int thread) const {
  const int child = parts_->child.id();
  std::string line;
  std::getline(
      std::ifstream(fmt::format("/proc/{}/task/{}/stat", child, thread == 0 ? child : thread)),
      line);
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

namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void catch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Under nohup a hang-up is meant to be ignored.
    if (std::signal(signal, [](int) { interrupted = 1; }) == SIG_IGN && signal == SIGHUP) {
      std::signal(signal, SIG_IGN);
    }
  }
  // A handler, unlike SIG_IGN, is not inherited by the compiler and the worker.
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    std::signal(signal, [](int) {});
  }
  std::signal(SIGCHLD, SIG_DFL);
}

void throw_if_interrupted() {
  if (interrupted != 0) {
    throw Interrupted{};
  }
}

}  // namespace atomverify
