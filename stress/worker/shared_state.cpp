#include "worker/shared_state.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>

namespace atomverify {
namespace {

WorkerState* map_state(int descriptor) {
  void* memory = MAP_FAILED;
  if (descriptor >= 0 && ftruncate(descriptor, sizeof(WorkerState)) == 0) {
    memory = mmap(nullptr, sizeof(WorkerState), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  }
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory with the worker");
  }
  return static_cast<WorkerState*>(memory);
}

}  // namespace

SharedWorkerState::SharedWorkerState() : SharedWorkerState(memfd_create("atomverify", 0)) {
  std::construct_at(worker_state_);
}

SharedWorkerState::SharedWorkerState(int descriptor)
    : descriptor_(descriptor), worker_state_(map_state(descriptor)) {}

SharedWorkerState::~SharedWorkerState() {
  munmap(worker_state_, sizeof(WorkerState));
  close(descriptor_);
}

}  // namespace atomverify
