// Shares the time to search among the engines.
#pragma once

#include "campaign/result.hpp"

namespace atomverify {

struct Share {
  Seconds budget{};
  /// How much longer the engine may go on, while the evidence that it must give is short.
  Seconds patience{};
};

struct Shares {
  Share explore, stress, storm, tsan;
};

Shares share_time(const Request& request, const Result& result, std::size_t pairs);

}  // namespace atomverify
