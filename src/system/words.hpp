// A command as words, and as text.
#pragma once

#include <string>
#include <vector>

namespace atomverify {

/// A program and its arguments. No shell reads them.
using Command = std::vector<std::string>;

/// Splits at spaces, except within quotes or after a backslash. Expands nothing.
Command split_words(const std::string& text);

/// The inverse of `split_words`.
std::string join_words(Command words);

/// The command as one would type it into a shell.
std::string shell_text(const Command& command);

}  // namespace atomverify
