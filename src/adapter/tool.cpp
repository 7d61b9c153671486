#include "adapter/tool.hpp"

#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace atomverify {

ToolOutput Tool::finish(const std::stop_token& stop) {
  std::string out;
  while (const auto more = process_.read(std::chrono::milliseconds(2))) {
    if (stop.stop_requested()) {
      throw Interrupted();
    }
    out += *more;
  }
  return {process_.status(), out, read_file(log_)};
}

}  // namespace atomverify
