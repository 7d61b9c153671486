#include "opencl/program.hpp"

#include <fcntl.h>

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "atomverify/device/status.hpp"

namespace atomverify {
namespace {

/// OpenCL takes its options as one string, which drivers split in different ways. So definitions
/// go into the source, and each folder gets a name without spaces.
struct Options {
  explicit Options(const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
      const std::string value = argument.substr(std::min<std::size_t>(2, argument.size()));
      if (argument.starts_with("-D")) {
        const std::size_t equals = value.find('=');
        definitions += "#define " + value.substr(0, equals) + ' ' +
                       (equals == std::string::npos ? "1" : value.substr(equals + 1)) + '\n';
      } else if (!argument.starts_with("-I")) {
        text += ' ' + argument;
      } else if (const int descriptor = open(value.c_str(), O_PATH | O_CLOEXEC); descriptor >= 0) {
        const std::string alias = "/proc/self/fd/" + std::to_string(descriptor);
        folders[alias + '/'] = value + '/';
        text += " -I " + alias;
      }
    }
  }

  std::string text;
  std::string definitions;
  std::map<std::string, std::string> folders;
};

[[noreturn]] void refuse(std::string log, const Options& options) {
  constexpr std::string_view marker = "ATOMVERIFY_UNAVAILABLE: ";
  if (const std::size_t at = log.find(marker); at != std::string::npos) {
    const std::size_t reason = at + marker.size();
    throw detail::DeviceError{DeviceState::unavailable,
                              log.substr(reason, log.find_first_of("\"\n", reason) - reason)};
  }
  for (const auto& [alias, folder] : options.folders) {
    boost::replace_all(log, alias, folder);
  }
  throw detail::DeviceError{DeviceState::build_failed, log};
}

}  // namespace

cl::Program build_program(const cl::Context& context, const std::string& path,
                          const std::vector<std::string>& arguments) {
  const Options options(arguments);
  std::ostringstream contents;
  contents << std::ifstream(path).rdbuf();
  std::ostringstream source;
  source << options.definitions << "#line 1 " << std::filesystem::path(path).filename() << '\n'
         << boost::replace_first_copy(contents.str(), "\xEF\xBB\xBF", "");
  cl::Program program(context, source.str());
  try {
    program.build(options.text.c_str());
  } catch (const cl::BuildError& error) {
    const auto logs = error.getBuildLog();
    refuse(logs.empty() || logs.front().second.empty()
               ? "error: the driver refused the options" + options.text
               : logs.front().second,
           options);
  }
  return program;
}

}  // namespace atomverify
