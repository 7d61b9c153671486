// The calls that tell a policy's sides apart.
#pragma once

#include <string_view>

#include "probe/policy.hpp"

namespace atomverify {

/// A weak CAS is tried so often.
inline constexpr std::size_t weak_cas_attempts = 10'000;

std::string_view question_of(Policy policy);
std::vector<Side> sides_of(Policy policy);

/// One-step scenarios. Empty if the policy does not concern the entry.
std::vector<Scenario> questions_for(const Entries& entries, EntryIndex entry, Policy policy);

/// Of the outcomes of those scenarios, in their order.
Answer answer_from(Policy policy, std::vector<Observation> observations);

}  // namespace atomverify
