#include <fmt/format.h>

#include <algorithm>

#include "adapter/commands.hpp"
#include "campaign/subject_run.hpp"
#include "cli/invocation.hpp"
#include "findings/wording.hpp"
#include "probe/policy.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace {

std::string availability(Backend backend) {
  try {
    if (backend->find_device != nullptr) {
      return "available: " + backend->availability(find_device(backend, {}));
    }
    require_toolchain(backend);
    return "available: " + backend->availability({});
  } catch (const Error& reason) {
    return std::string("unavailable: ") + reason.what();
  }
}

std::string backends_text() {
  std::string text = "Backends\n";
  for (const Backend backend : all_of<Backend>()) {
    text += fmt::format("  {:<14} {}\n", name_of(backend), availability(backend));
  }
  return text;
}

std::string subjects_text() {
  std::string text = "Subjects\n";
  const auto subjects = builtin_subjects();
  for (auto row = subjects.begin(); row != subjects.end();) {
    const BuiltinSubject& subject = *row;
    std::vector<Backend> backends;
    for (; row != subjects.end() && row->name == subject.name; ++row) {
      backends.push_back(row->backend);
    }
    text += fmt::format("  {} ({}{})\n      {}\n", subject.name, list_names(backends),
                        subject.native ? "; its default" : "", subject.summary);
  }
  return text;
}

std::string policies_text() {
  std::string text = "Policies\n";
  for (const Policy policy : all_of<Policy>()) {
    text += fmt::format("  {:<15} {}\n", name_of(policy), list_names(sides_of(policy), " "));
  }
  return text;
}

}  // namespace

std::string list_text() {
  return fmt::format("{}\n{}\nOperations\n  {}\n\nTypes\n  {}\n\nEngines\n  {}\n\n{}",
                     backends_text(), subjects_text(), list_names(all_of<Operation>(), " "),
                     list_names(all_of<ValueType>(), " "), list_names(all_of<Engine>(), " "),
                     policies_text());
}

}  // namespace atomverify
