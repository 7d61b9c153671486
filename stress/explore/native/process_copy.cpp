#include "explore/native/process_copy.hpp"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/interprocess/anonymous_shared_memory.hpp>
#include <csignal>
#include <system_error>

#include "model/codes.hpp"

namespace atomverify {
namespace {

/// The exit code of a copy whose work came to its end. A subject's own `exit` is unlikely to use
/// it.
constexpr int work_done = 199;

[[noreturn]] void be_the_copy(const std::function<void()>& work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  work();
  _exit(work_done);
}

/// Returns the copy's status.
int await_copy(const std::function<void()>& work) {
  // A subject may have asked not to hear of its children.
  std::signal(SIGCHLD, SIG_DFL);
  // Not `fork`, whose handlers would make an OpenMP runtime forget its team.
  const auto copy = static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
  if (copy == 0) {
    be_the_copy(work);
  }
  int status = 0;
  if (copy < 0 || TEMP_FAILURE_RETRY(waitpid(copy, &status, 0)) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot copy the worker");
  }
  return status;
}

bool is_done(int status) { return WIFEXITED(status) && WEXITSTATUS(status) == work_done; }

}  // namespace

Tape::Tape() : memory_(boost::interprocess::anonymous_shared_memory(8 << 20)) {}

std::span<std::byte> Tape::bytes(std::size_t from, std::size_t count) const {
  const std::size_t start = sizeof(std::size_t) + from;
  if (start + count > memory_.get_size()) {
    throw std::length_error("a copy of the worker has too much to tell");
  }
  return {static_cast<std::byte*>(memory_.get_address()) + start, count};
}

void Tape::put_bytes(std::span<const std::byte> given) {
  std::ranges::copy(given, bytes(written(), given.size()).begin());
  written() += given.size();
}

void Tape::get_bytes(std::span<std::byte> wanted) {
  std::ranges::copy(bytes(read_, wanted.size()), wanted.begin());
  read_ += wanted.size();
}

void Tape::put_outcome(const Scenario& scenario, const Outcome& outcome) {
  put_all(outcome.replies);
  put(outcome.final);
  if (is_coded(scenario)) {
    for (const Reply& reply : outcome.replies) {
      put(bytes_of(static_cast<Code>(reply.value)));
    }
    put(std::array{bytes_of(code_at(outcome.final, 0)), bytes_of(code_at(outcome.final, 1))});
  }
}

Outcome Tape::get_outcome(const Scenario& scenario) {
  Outcome outcome;
  get_all(outcome.replies);
  outcome.final = get<Bits>();
  if (is_coded(scenario)) {
    for (Reply& reply : outcome.replies) {
      reply.value = code_of(get<ValueBytes>());
    }
    const auto structs = get<std::array<ValueBytes, 2>>();
    outcome.final = block_of(code_of(structs[0]), code_of(structs[1]));
  }
  return outcome;
}

bool try_in_copy(const std::function<void()>& work) { return is_done(await_copy(work)); }

void run_in_copy(const std::function<void()>& work) {
  const int status = await_copy(work);
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    kill(getpid(), WTERMSIG(status));
  }
  if (!is_done(status)) {
    _exit(WEXITSTATUS(status));
  }
}

void limit_cpu_time(Seconds limit) {
  const auto micros = std::chrono::duration_cast<std::chrono::microseconds>(limit).count();
  const itimerval once{.it_interval = {}, .it_value = {micros / 1'000'000, micros % 1'000'000}};
  std::signal(SIGPROF, SIG_DFL);
  setitimer(ITIMER_PROF, &once, nullptr);
}

class CopyingMachine::Recorder : public Scheduler {
 public:
  Recorder(Scheduler& scheduler, Tape& tape) : scheduler_(scheduler), tape_(tape) {}

  Choice choose(std::span<const Choice> so_far, std::span<const Option> options) override {
    tape_.put_all(options);
    return scheduler_.choose(so_far, options);
  }

 private:
  Scheduler& scheduler_;
  Tape& tape_;
};

CopyingMachine::CopyingMachine(NativeMachine& machine, const Scenario& scenario, RunOptions options)
    : machine_(machine), scenario_(scenario), options_(std::move(options)) {}

RunEnd CopyingMachine::run(Scheduler& scheduler) {
  tape_.clear();
  machine_.load(scenario_, options_);
  run_in_copy([&] {
    is_copy_ = true;
    Recorder recorder(scheduler, tape_);
    const RunEnd end = machine_.run(recorder);
    tape_.put_all(std::span<const Option>());
    tape_.put(end);
    tape_.put(machine_.schedule().setup);
    tape_.put_all(machine_.schedule().choices);
    tape_.put_outcome(scenario_, machine_.outcome());
    tape_.put(machine_.blind_spot().has_value());
  });
  schedule_.choices.clear();
  std::vector<Option> options;
  for (tape_.get_all(options); !options.empty(); tape_.get_all(options)) {
    schedule_.choices.push_back(scheduler.choose(schedule_.choices, options));
  }
  const auto end = tape_.get<RunEnd>();
  options_.setup = schedule_.setup = tape_.get<RunSetup>();
  tape_.get_all(schedule_.choices);
  outcome_ = tape_.get_outcome(scenario_);
  has_blind_spot_ = tape_.get<bool>() || has_blind_spot_;
  return end;
}

bool CopyingMachine::commute(Choice first, Choice second) const {
  return is_copy_ ? recorded(machine_.commute(first, second)) : tape_.get<bool>();
}

bool CopyingMachine::is_redundant() const {
  return is_copy_ ? recorded(machine_.is_redundant()) : tape_.get<bool>();
}

bool CopyingMachine::recorded(bool answer) const {
  tape_.put(answer);
  return answer;
}

}  // namespace atomverify
