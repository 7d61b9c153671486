// Ctags skips many templates that are constrained by enable_if or a requires-clause. The trials
// show which types a template takes, so the constraints can go.
#pragma once

#include <string>

namespace atomverify::starter {

/// Whether the letter can be part of a qualified name.
bool is_in_name(char letter);

/// Each line keeps its number.
void blank_constraints(std::string& code);

}  // namespace atomverify::starter
