#include "ptx/interpreter.hpp"

#include <cstring>
#include <utility>

namespace atomverify::ptx {
namespace {

constexpr std::size_t max_call_depth = 256;
constexpr int laps_in_long_loop = 1 << 12;

unsigned coordinate(unsigned index, const Dimensions& size, std::size_t axis) {
  for (std::size_t lower = 0; lower < axis; ++lower) {
    index /= size[lower];
  }
  return index % size[axis];
}

}  // namespace

/// One thread, from one event to the next. Members that return bool tell whether it goes on.
class Interpreter::Run {
 public:
  Run(Interpreter& interpreter, Thread& thread)
      : program_(interpreter.program_),
        grid_(interpreter.grid_),
        observer_(interpreter.observer_),
        registers_(interpreter.registers_),
        counts_(interpreter.counts_),
        thread_(thread) {}

  void start(const Function& function, const void* const* arguments) {
    thread_.frames.clear();
    thread_.registers.clear();
    thread_.local.clear();
    enter(function);
    for (std::size_t i = function.results; i < function.passed.size(); ++i) {
      const Extent parameter = function.passed[i];
      std::copy_n(static_cast<const std::uint8_t*>(arguments[i - function.results]), parameter.size,
                  thread_.local.data() + parameter.offset);
    }
    run();
  }

  void resume(const Response& response) {
    const Instruction& instruction = restore();
    if (thread_.event.kind == EventKind::long_loop) {
      next_ = static_cast<std::uint32_t>(thread_.event.address);
    } else if (thread_.event.kind == EventKind::access) {
      scatter(instruction, response.value);
    } else {
      write(instruction, {static_cast<Word>(response.value), response.predicate});
    }
    run();
  }

 private:
  void run() {
    for (bool goes_on = true; goes_on; ++counts_.instructions) {
      const Instruction& instruction = code_[next_++];
      if (observer_ != nullptr) {
        observer_->see(*thread_.frames.back().function, instruction, registers_);
      }
      goes_on = (value(instruction.guard) & 1) == 0 || execute(instruction);
    }
  }

  bool execute(const Instruction& instruction) {
    switch (instruction.opcode) {
      case Opcode::compute:
        write(instruction,
              instruction.arithmetic->compute(instruction.qualifiers, inputs(instruction)));
        return true;
      case Opcode::move:
        scatter(instruction, gather(instruction.sources, instruction.width()));
        return true;
      case Opcode::read_special: scatter(instruction, special(instruction)); return true;
      case Opcode::is_space:
        write(instruction, {space_at(value(instruction.sources[0])) == instruction.space});
        return true;
      case Opcode::nothing: return true;
      case Opcode::branch: return branch(instruction);
      case Opcode::call: return call(instruction);
      case Opcode::ret: return leave(instruction);
      case Opcode::exit: return stop(instruction, {EventKind::exited});
      case Opcode::trap: return fail(instruction, Fault::trap);
      case Opcode::load:
      case Opcode::store:
      case Opcode::update: return access(instruction);
      case Opcode::fence: return stop(instruction, {EventKind::fence});
      case Opcode::active_mask: return stop(instruction, {EventKind::active_mask});
      case Opcode::block_barrier: {
        const Inputs in = inputs(instruction);
        return stop(instruction,
                    {.kind = EventKind::block_barrier, .value = in.b & 1, .control = in.a & 15});
      }
      case Opcode::unsupported: return stop(instruction, {EventKind::unsupported});
      default: return collective(instruction);
    }
  }

  [[nodiscard]] Word value(const Operand& operand) const {
    return registers_[operand.base] + operand.offset;
  }

  [[nodiscard]] Inputs inputs(const Instruction& instruction) const {
    const auto source = [&](std::size_t i) {
      return i < instruction.sources.size() ? value(instruction.sources[i]) : 0;
    };
    return {source(0), source(1), source(2), source(3)};
  }

  void write(const Instruction& instruction, const Outputs& outputs) {
    for (Word output = outputs.value; const Register destination : instruction.destinations) {
      registers_[destination] = std::exchange(output, outputs.second);
    }
  }

  /// The first part is the lowest.
  [[nodiscard]] Bits gather(std::span<const Operand> parts, int width) const {
    Bits whole = 0;
    for (int shift = 0; const Operand& part : parts) {
      const int each = width / static_cast<int>(parts.size());
      whole |= (value(part) & low_bits(each)) << shift;
      shift += each;
    }
    return whole;
  }

  /// A signed value is extended, since its register may be wider than its type.
  void scatter(const Instruction& instruction, Bits whole) {
    const Type type = instruction.qualifiers.type;
    for (const Register destination : instruction.destinations) {
      const int each = instruction.width() / static_cast<int>(instruction.destinations.size());
      const auto part = static_cast<Word>(whole & low_bits(each));
      registers_[destination] = is_signed(type) ? static_cast<Word>(number_in(part, type)) : part;
      whole >>= each;
    }
  }

  Word special(const Instruction& instruction) {
    ++counts_.positions_read;
    const Word own = Word{1} << thread_.lane();
    switch (instruction.special) {
      case Special::tid: return coordinate(thread_.index, grid_.threads, instruction.axis);
      case Special::ntid: return grid_.threads[instruction.axis];
      case Special::ctaid: return coordinate(thread_.block, grid_.blocks, instruction.axis);
      case Special::nctaid: return grid_.blocks[instruction.axis];
      case Special::laneid: return thread_.lane();
      case Special::warpid: return thread_.index / warp_size;
      case Special::nwarpid: return 32;
      case Special::smid: return thread_.block % multiprocessors;
      case Special::nsmid: return multiprocessors;
      case Special::lanemask_eq: return own;
      case Special::lanemask_lt: return own - 1;
      case Special::lanemask_le: return 2 * own - 1;
      case Special::lanemask_gt: return ~(2 * own - 1);
      case Special::lanemask_ge: return ~(own - 1);
      case Special::dynamic_smem_size: return grid_.dynamic_shared;
      default: break;
    }
    // Time passes only while a thread does nothing but watch it. So a delay ends, and a loop that
    // looks at the clock between two accesses still comes back to the same state.
    if (std::exchange(has_read_clock_, true) || thread_.clock == 0) {
      thread_.clock += 1000;
    }
    return thread_.clock;
  }

  [[nodiscard]] Space space_at(Word address) const {
    if (is_in_window(address, shared_window) || is_in_window(address, local_window)) {
      return is_in_window(address, shared_window) ? Space::shared : Space::local;
    }
    const Allocation* allocation = program_.memory().find(address, 1);
    return allocation != nullptr && allocation->constant ? Space::constant : Space::global;
  }

  bool branch(const Instruction& instruction) {
    const Word choice = inputs(instruction).a & UINT32_MAX;
    if (choice >= instruction.targets.size()) {
      return fail(instruction, Fault::bad_jump);
    }
    const std::uint32_t target = instruction.targets[choice];
    if (target < next_ && ++laps_ == laps_in_long_loop) {
      return stop(instruction, {.kind = EventKind::long_loop, .address = target});
    }
    next_ = target;
    return true;
  }

  [[nodiscard]] Fault fault_of_access(const Instruction& instruction, Word address) const {
    const auto size = static_cast<Word>(instruction.width() / 8);
    const bool local = is_in_window(address, local_window);
    const bool shared = is_in_window(address, shared_window);
    const Allocation* allocation = local ? nullptr : program_.memory().find(address, size);
    const Word dynamic_offset = address - shared_window - dynamic_shared_start;
    const bool exists =
        local ? address - local_window + size <= thread_.local.size()
              : allocation != nullptr ||
                    (dynamic_offset < window_size && dynamic_offset + size <= grid_.dynamic_shared);
    const bool in_global_space =
        instruction.space == Space::global || instruction.space == Space::constant;
    if (!exists || (in_global_space && (local || shared))) {
      return Fault::stray_access;
    }
    // Parameters end up in registers.
    if (address % size != 0 && !instruction.qualifiers.has("param")) {
      return Fault::misaligned_access;
    }
    if (local && instruction.opcode == Opcode::update) {
      return Fault::local_atomic;
    }
    const bool constant = allocation != nullptr && allocation->constant;
    return constant && instruction.opcode != Opcode::load ? Fault::constant_write : Fault::none;
  }

  bool access(const Instruction& instruction) {
    Event event{.kind = EventKind::access, .address = value(instruction.sources[0])};
    if (const Word window = window_of(instruction.space); window != 0) {
      event.address = window + event.address % window_size;
    }
    if (const Fault fault = fault_of_access(instruction, event.address); fault != Fault::none) {
      return fail(instruction, fault, event.address);
    }
    std::span<const Operand> operands = std::span(instruction.sources).subspan(1);
    if (instruction.qualifiers.has("cas")) {
      event.control = gather(operands.first(operands.size() / 2), instruction.width());
      operands = operands.last(operands.size() / 2);
    }
    event.value = gather(operands, instruction.width());
    const Space space = space_at(event.address);
    if (space == Space::global || space == Space::shared) {
      return stop(instruction, event);
    }
    void* bytes = space == Space::local ? &thread_.local[event.address - local_window]
                                        : static_cast<void*>(bytes_at(event.address));
    const auto size = static_cast<std::size_t>(instruction.width() / 8);
    if (instruction.opcode == Opcode::store) {
      std::memcpy(bytes, &event.value, size);
    } else {
      std::memcpy(&event.value, bytes, size);
      scatter(instruction, event.value);
    }
    return true;
  }

  bool collective(const Instruction& instruction) {
    const auto mask = static_cast<std::uint32_t>(value(instruction.sources.back()));
    if ((mask >> thread_.lane() & 1) == 0) {
      return fail(instruction, Fault::outside_mask, mask);
    }
    const Inputs in = inputs(instruction);
    const Type type = instruction.opcode == Opcode::vote ? Type::pred : instruction.qualifiers.type;
    const bool shuffles = instruction.opcode == Opcode::shuffle;
    return stop(instruction, {.kind = EventKind::collective,
                              .mask = mask,
                              .value = truncated(in.a, type),
                              .control = shuffles ? (in.b & 31) | in.c << 32 : 0});
  }

  bool call(const Instruction& instruction) {
    const Word address = value(instruction.sources[0]);
    const Function* callee = program_.function_at(address);
    if (callee == nullptr) {
      return fail(instruction, Fault::bad_jump);
    }
    if (callee->code.empty() && callee->name == "__assertfail") {
      return fail(instruction, Fault::failed_assertion);
    }
    if (callee->code.empty() && callee->name == "vprintf") {
      return true;
    }
    if (callee->code.empty() || thread_.frames.size() == max_call_depth ||
        !std::ranges::equal(instruction.passed, callee->passed, {}, &Extent::size, &Extent::size)) {
      return stop(instruction, {.kind = EventKind::unsupported, .address = address});
    }
    const Word caller_base = thread_.frames.back().base;
    save(instruction);
    enter(*callee);
    for (std::size_t i = callee->results; i < callee->passed.size(); ++i) {
      copy_local(caller_base + instruction.passed[i].offset,
                 thread_.frames.back().base + callee->passed[i].offset, callee->passed[i].size);
    }
    return true;
  }

  bool leave(const Instruction& instruction) {
    if (thread_.frames.size() == 1) {
      return stop(instruction, {EventKind::returned});
    }
    const Frame callee = thread_.frames.back();
    thread_.frames.pop_back();
    const Instruction& call = restore();
    for (std::size_t i = 0; i < callee.function->results; ++i) {
      copy_local(callee.base + callee.function->passed[i].offset,
                 thread_.frames.back().base + call.passed[i].offset, call.passed[i].size);
    }
    thread_.local.resize(callee.caller_end);
    return true;
  }

  void copy_local(Word from, Word to, Word size) {
    std::copy_n(thread_.local.data() + from, size, thread_.local.data() + to);
  }

  void enter(const Function& function) {
    const auto end = static_cast<std::uint32_t>(thread_.local.size());
    const auto base = static_cast<std::uint32_t>(aligned_up(end, function.frame_alignment));
    thread_.frames.push_back({&function, 0, base, end});
    thread_.local.resize(base + function.frame_size, fresh_byte);
    switch_to(thread_.frames.back());
    next_ = 0;
    for (const Register unset : function.unset) {
      registers_[unset] = static_cast<Word>(fresh_bits);
    }
  }

  /// All frames of all threads use one set of registers in turn.
  void switch_to(const Frame& frame) {
    registers_.resize(std::max<std::size_t>(registers_.size(), frame.function->registers));
    registers_[frame_register] = frame.base;
    code_ = frame.function->code.data();
  }

  void save(const Instruction& instruction) {
    thread_.frames.back().at = next_ - 1;
    for (const Register kept : instruction.kept) {
      thread_.registers.push_back(registers_[kept]);
    }
  }

  /// Returns the instruction at which the top frame had stopped.
  const Instruction& restore() {
    const Frame& frame = thread_.frames.back();
    switch_to(frame);
    next_ = frame.at + 1;
    const Instruction& instruction = code_[frame.at];
    const std::size_t first = thread_.registers.size() - instruction.kept.size();
    for (std::size_t i = 0; i < instruction.kept.size(); ++i) {
      registers_[instruction.kept[i]] = thread_.registers[first + i];
    }
    thread_.registers.resize(first);
    return instruction;
  }

  bool stop(const Instruction& instruction, const Event& event) {
    save(instruction);
    thread_.event = event;
    thread_.event.instruction = &instruction;
    return false;
  }

  bool fail(const Instruction& instruction, Fault fault, Word address = 0) {
    return stop(instruction, {.kind = EventKind::fault, .fault = fault, .address = address});
  }

  const Program& program_;
  const Grid& grid_;
  Observer* observer_;
  std::vector<Word>& registers_;
  Counts& counts_;
  Thread& thread_;
  const Instruction* code_ = nullptr;
  std::uint32_t next_ = 0;
  int laps_ = 0;
  bool has_read_clock_ = false;
};

void Interpreter::start(Thread& thread, const Function& function, const void* const* arguments) {
  Run(*this, thread).start(function, arguments);
}

void Interpreter::resume(Thread& thread, const Response& response) {
  Run(*this, thread).resume(response);
}

std::span<const std::uint8_t> result_of(const Thread& thread) {
  const Extent result = thread.frames.front().function->passed.at(0);
  return std::span(thread.local).subspan(result.offset, result.size);
}

Bits stored_by(const Event& access, Bits found) {
  const Instruction& instruction = *access.instruction;
  if (instruction.opcode != Opcode::update) {
    return instruction.opcode == Opcode::load ? found : access.value;
  }
  Qualifiers qualifiers = instruction.qualifiers;
  if (qualifiers.type == Type::f32 && !is_in_window(access.address, shared_window)) {
    qualifiers.modifiers = qualifiers.modifiers | "ftz";
  }
  const int width = width_of(qualifiers.type);
  const Bits mask = low_bits(width);
  Bits stored = 0;
  for (int shift = 0; shift < instruction.width(); shift += width) {
    const Bits element =
        combine(qualifiers, found >> shift & mask, access.value >> shift & mask, access.control);
    stored |= (element & mask) << shift;
  }
  return stored;
}

}  // namespace atomverify::ptx
