#include "campaign/request.hpp"

namespace atomverify {

bool Request::needs_instrumentation() const {
  const auto instruments = [](Engine each) {
    return each == Engine::explore || each == Engine::tsan;
  };
  return action != Action::probe && action != Action::replay && threads > 1 &&
         (engines.empty() || fail_on_race || std::ranges::any_of(engines, instruments));
}

std::vector<Configuration> Request::configurations() const {
  std::vector<Configuration> all;
  for (const Backend backend : backends) {
    for (const Subject& subject : subjects) {
      if (!suits(subject, backend)) {
        continue;
      }
      for (const Memory memory : any_memory && backend->has_device_memory()
                                     ? backend->memories
                                     : std::vector{device.memory}) {
        const Scope scope = memory == Memory::shared ? Scope::block : device.scope;
        all.push_back({backend, subject, {device.name, memory, scope}, architecture_for(backend)});
      }
    }
  }
  return all;
}

}  // namespace atomverify
