// Runs one thread up to its next event: something that another thread could see or affect.
//
// The interpreter never touches global or shared memory, and knows nothing of other threads. A
// scheduler reads the event, decides when it happens and what it gives, and resumes the thread. A
// stopped thread is a plain value, which can be copied, compared and hashed.
#pragma once

#include "ptx/program.hpp"

namespace atomverify::ptx {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned multiprocessors = 4;

using Dimensions = std::array<unsigned, 3>;

struct Grid {
  Dimensions blocks{1, 1, 1};
  Dimensions threads{1, 1, 1};
  Word dynamic_shared = 0;
};

enum class EventKind : std::uint8_t {
  access,  ///< To global or shared memory.
  fence,
  active_mask,
  collective,
  block_barrier,
  long_loop,  ///< Many laps without another event. It needs no response.
  returned,
  exited,
  fault,
  unsupported,
};

enum class Fault : std::uint8_t {
  none,
  stray_access,
  misaligned_access,
  local_atomic,
  constant_write,
  outside_mask,
  bad_jump,
  trap,
  failed_assertion,
};

struct Event {
  EventKind kind = EventKind::returned;
  Fault fault = Fault::none;
  /// The lanes that a collective waits for.
  std::uint32_t mask = 0;
  const Instruction* instruction = nullptr;
  /// Generic. For an unsupported call, the callee's.
  Word address = 0;
  /// What is stored, combined or sent to other lanes.
  Bits value = 0;
  /// What a CAS expects; a shuffle's lane and, 32 bits higher, its bounds; a barrier's number.
  Bits control = 0;

  bool operator==(const Event&) const = default;
};

struct Response {
  Bits value = 0;
  /// The `p` of `d|p`.
  bool predicate = false;

  bool operator==(const Response&) const = default;
};

struct Frame {
  const Function* function = nullptr;
  /// The instruction at which it has stopped. After a long loop, the branch.
  std::uint32_t at = 0;
  /// Where its bytes start, and where those of its caller ended.
  std::uint32_t base = 0;
  std::uint32_t caller_end = 0;

  bool operator==(const Frame&) const = default;
};

struct Thread {
  /// Counted through the grid and through the block, with x running fastest.
  unsigned block = 0;
  unsigned index = 0;
  Event event;
  std::vector<Frame> frames;
  /// What each frame keeps of its registers.
  std::vector<Word> registers;
  std::vector<std::uint8_t> local;
  /// 0 until the thread reads a clock.
  Word clock = 0;

  [[nodiscard]] unsigned lane() const { return index % warp_size; }
  bool operator==(const Thread&) const = default;
};

/// Is shown each instruction that a thread comes to, before it runs and even if its guard is off.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void see(const Function& function, const Instruction& instruction,
                   std::span<const Word> registers) = 0;
};

class Interpreter {
 public:
  Interpreter(const Program& program, const Grid& grid, Observer* observer = nullptr)
      : program_(program), grid_(grid), observer_(observer) {}

  /// Takes a pointer to each of the function's arguments.
  void start(Thread& thread, const Function& function, const void* const* arguments);
  /// For an event up to `long_loop`.
  void resume(Thread& thread, const Response& response);

  /// Over all threads so far.
  struct Counts {
    std::uint64_t instructions = 0;
    /// Of special registers, such as %tid.
    std::uint64_t positions_read = 0;
  };
  [[nodiscard]] Counts counts() const { return counts_; }

 private:
  class Run;

  const Program& program_;
  Grid grid_;
  Observer* observer_;
  std::vector<Word> registers_;
  Counts counts_;
};

/// The bytes of the result of a thread that has returned.
std::span<const std::uint8_t> result_of(const Thread& thread);

/// What an access leaves in memory, given what it found. Both have the width of the access.
Bits stored_by(const Event& access, Bits found);

}  // namespace atomverify::ptx
