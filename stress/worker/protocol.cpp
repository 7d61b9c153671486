#include <sys/mman.h>
#include <unistd.h>
#include <cerrno>
#include <memory>
#include <system_error>

#include "worker/protocol.hpp"

#include "serialization.hpp"

namespace atomverify {

ATOMVERIFY_MEMBERS(Operands, a, b)
ATOMVERIFY_MEMBERS(Reply, value, swapped, caller_damaged)

inline void to_json(OrderedJson& out, const Finished&) { out = nullptr; }
inline void from_json(const OrderedJson&, Finished&) {}

namespace {

template <std::size_t alternative = 0>
Event event_of(std::size_t index, const OrderedJson& body) {
  if constexpr (alternative + 1 < std::variant_size_v<Event>) {
    if (index != alternative) {
      return event_of<alternative + 1>(index, body);
    }
  }
  return body.get<std::variant_alternative_t<alternative, Event>>();
}

}  // namespace

std::string encode(const Plan& plan) { return dumped(plan); }

std::string encode(const Event& event) {
  return dumped(OrderedJson::array(
      {event.index(), std::visit([](const auto& body) { return OrderedJson(body); }, event)}));
}

Plan decode_plan(std::string_view line) { return OrderedJson::parse(line).get<Plan>(); }

Event decode_event(std::string_view line) {
  const OrderedJson tagged = OrderedJson::parse(line);
  return event_of(tagged.at(0).get<std::size_t>(), tagged.at(1));
}

namespace {

WorkerState* map(int descriptor) {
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
    : descriptor_(descriptor), worker_state_(map(descriptor)) {}

SharedWorkerState::~SharedWorkerState() {
  munmap(worker_state_, sizeof(WorkerState));
  close(descriptor_);
}

}  // namespace atomverify
