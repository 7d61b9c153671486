// Standard output and error. On GitHub Actions, nothing written here can be a workflow command.
#pragma once

#include <cstdio>
#include <string>

namespace atomverify {

bool is_on_github();

void put(const std::string& text, std::FILE* stream);

}  // namespace atomverify
