#include "system/words.hpp"

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/program_options/parsers.hpp>
#include <cstring>

#include "system/errors.hpp"

namespace atomverify {

Command split_words(const std::string& text) {
  try {
    return boost::program_options::split_unix(text, " \t\r\n");
  } catch (const std::runtime_error& error) {
    throw Error("cannot split '{}' into words: {}", text, error.what());
  }
}

std::string join_words(Command words) {
  for (std::string& word : words) {
    for (const std::string special : {"\\", "'", "\"", " "}) {
      boost::replace_all(word, special, "\\" + special);
    }
  }
  return boost::join(words, " ");
}

std::string shell_text(const Command& command) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("+,-./:=@_", c) != nullptr;
  };
  std::string text;
  for (const std::string& word : command) {
    text += text.empty() ? "" : " ";
    text += !word.empty() && std::ranges::all_of(word, is_plain)
                ? word
                : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
  }
  return text;
}

}  // namespace atomverify
