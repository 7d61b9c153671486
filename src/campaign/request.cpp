#include "campaign/request.hpp"

namespace atomverify {

std::vector<Venue> Request::venues() const {
  std::vector<Venue> all;
  for (const Backend backend : backends) {
    for (const Subject& subject : subjects) {
      if (!suits(subject, backend)) {
        continue;
      }
      for (const Memory memory :
           any_memory&& is_device(backend) ? all_of<Memory>() : std::vector{device.memory}) {
        const Scope scope = memory == Memory::shared ? Scope::block : device.scope;
        all.push_back({backend, subject, {device.name, memory, scope}, architecture_for(backend)});
      }
    }
  }
  return all;
}

}  // namespace atomverify
