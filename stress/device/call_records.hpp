// One call and its reply, as the records that a device reads and writes.
#pragma once

#include <optional>
#include <vector>

#include "model/contract.hpp"
#include "model/frame.hpp"
#include "storm/storm.hpp"

namespace atomverify {

/// How many records the step's call, and its reply, take in a race.
inline unsigned records_of(const Step& step) {
  const auto words = static_cast<unsigned>(step.bytes().size + 7) / 8;
  return goes_by_bytes(step) ? 1 + words : words;
}

/// Adds the step's records, for a cell in the block so many after the round's own.
void append_call(std::vector<Call>& calls, const Step& step, std::optional<Control> control,
                 std::size_t block = 0);

/// Adds the records of a step that goes by bytes. `first` says who performs it, and where.
void append_call_by_bytes(std::vector<Call>& calls, const Step& step, Call first,
                          const CallBytes& bytes);

/// Takes the reply to such a call into `bytes`, and moves on past it.
void read_reply_by_bytes(const Step& step, const CallReply*& records, CallBytes& bytes);

/// Reads the step's reply, and moves on past it.
Reply read_reply(const Step& step, const CallReply*& records);

}  // namespace atomverify
