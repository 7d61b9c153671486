// The engines. Each has a folder beside this file, and is registered here by its header and a row.
#pragma once

#include "engines/explore/explore.hpp"
#include "engines/sequential/sequential.hpp"
#include "engines/storm/storm.hpp"
#include "engines/stress/stress.hpp"
#include "engines/tsan/tsan.hpp"

/// Its name, and the type of its evidence. Its folder defines `NAME_engine()`.
#define ATOMVERIFY_ENGINES(ROW)       \
  ROW(sequential, SequentialEvidence) \
  ROW(stress, StressEvidence)         \
  ROW(storm, StormEvidence)           \
  ROW(explore, ExploreEvidence)       \
  ROW(tsan, TsanEvidence)

namespace atomverify {

#define ATOMVERIFY_ENUMERATOR(name, Type) name,
#define ATOMVERIFY_NAME(name, Type) #name,
#define ATOMVERIFY_SLOT(name, Type) std::optional<Type> name;
#define ATOMVERIFY_VISIT(name, Type) visit(#name, &Evidence::name);
#define ATOMVERIFY_DESCRIPTOR(name, Type) const EngineDescriptor& name##_engine();

enum class Engine : std::uint8_t { ATOMVERIFY_ENGINES(ATOMVERIFY_ENUMERATOR) };

template <>
struct Naming<Engine> {
  static constexpr std::array names{ATOMVERIFY_ENGINES(ATOMVERIFY_NAME)};
};

/// What each engine that ran did.
struct Evidence {
  ATOMVERIFY_ENGINES(ATOMVERIFY_SLOT)
};

template <class Visit>
void for_each_member(const Evidence&, Visit visit) {
  ATOMVERIFY_ENGINES(ATOMVERIFY_VISIT)
}

class EngineDescriptor;
ATOMVERIFY_ENGINES(ATOMVERIFY_DESCRIPTOR)

#undef ATOMVERIFY_ENUMERATOR
#undef ATOMVERIFY_NAME
#undef ATOMVERIFY_SLOT
#undef ATOMVERIFY_VISIT
#undef ATOMVERIFY_DESCRIPTOR

inline bool has_evidence(const Evidence& evidence, Engine engine) {
  bool has = false;
  for_each_member(evidence, [&](std::string_view name, auto member) {
    has = has || (name == name_of(engine) && (evidence.*member).has_value());
  });
  return has;
}

}  // namespace atomverify
