#include "system/interrupt.hpp"

#include <csignal>
#include <initializer_list>

namespace atomverify {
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
