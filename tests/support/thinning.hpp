#pragma once

namespace atomverify::testing {

/// The longest property tests take one case in this many. It is 1 except under a sanitizer.
inline constexpr int thinning = ATOMVERIFY_THINNING;

}  // namespace atomverify::testing
