#include "adapter/subject.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "adapter/build.hpp"
#include "system/errors.hpp"
#include "system/installation.hpp"

namespace atomverify {

std::span<const BuiltinSubject> builtin_subjects() {
  static constexpr BuiltinSubject subjects[] = {
#include "builtin_subjects.inc"
  };
  return subjects;
}

bool has_builtin_subject(std::string_view name, Backend backend) {
  return std::ranges::any_of(builtin_subjects(), [&](const BuiltinSubject& subject) {
    return subject.backend == backend && (name.empty() || subject.name == name);
  });
}

const BuiltinSubject& builtin_subject(std::string_view name, Backend backend) {
  std::vector<std::string_view> choices;
  std::vector<std::string_view> elsewhere;
  for (const BuiltinSubject& subject : builtin_subjects()) {
    const bool matches = name.empty() ? subject.native : subject.name == name;
    if (subject.backend == backend) {
      if (matches) {
        return subject;
      }
      choices.push_back(subject.name);
    } else if (matches) {
      elsewhere.push_back(name_of(subject.backend));
    }
  }
  if (elsewhere.empty()) {
    throw Error("unknown subject '{}'; on {} choose from: {}", name, name_of(backend),
                fmt::join(choices, ", "));
  }
  throw Error("subject '{}' runs on {}; on {} choose from: {}", name, fmt::join(elsewhere, ", "),
              name_of(backend), fmt::join(choices, ", "));
}

Module module_of(const Subject& subject, Backend backend) {
  if (subject.adapter) {
    return build_adapter(*subject.adapter, backend);
  }
  const std::string_view name = builtin_subject(subject.name, backend).name;
  return {.path = library_folder() / name_of(backend) / fmt::format("{}.so", name)};
}

}  // namespace atomverify
