// Whether an adapter is worth inlining into callers, which takes several times as long to compile.
#pragma once

#include <string_view>

namespace atomverify {

/// Whether preprocessed code can mean something else at another call site: it has assembly with
/// operands, asks whether a value is constant, or declares a function free of effects.
bool depends_on_call_site(std::string_view preprocessed);

}  // namespace atomverify
