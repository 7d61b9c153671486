// The OpenCL runtime, as a module of its own so that nothing else needs the ICD loader.

#include <fcntl.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <bit>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>

#include "atomverify/device/runtime_support.hpp"
#include "model/entry.hpp"
#include "model/names.hpp"

namespace atomverify {
namespace {

using detail::DeviceError;

std::vector<cl::Device> all_devices() {
  // The loader reports a machine without drivers as an error.
  cl_uint count = 0;
  std::vector<cl::Platform> platforms;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) {
    cl::Platform::get(&platforms);
  }
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) == CL_SUCCESS &&
        count > 0) {
      std::vector<cl::Device> more;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &more);
      devices.insert(devices.end(), more.begin(), more.end());
    }
  }
  return devices;
}

bool is_cpu(const cl::Device& device) {
  return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
}

/// CPUs are numbered last, so that the default is a GPU if there is one.
cl::Device pick_device(const std::string& wanted) {
  std::vector<cl::Device> devices = all_devices();
  std::stable_partition(devices.begin(), devices.end(), std::not_fn(is_cpu));
  if (devices.empty()) {
    throw DeviceError{DeviceState::unavailable, "no OpenCL driver offers a device"};
  }
  std::vector<std::string> names(devices.size());
  std::ranges::transform(devices, names.begin(),
                         [](const cl::Device& device) { return device.getInfo<CL_DEVICE_NAME>(); });
  return devices[static_cast<std::size_t>(detail::pick_device(wanted, names))];
}

/// OpenCL takes its options as one string, which drivers split in different ways. So definitions
/// go into the source, and each folder gets a name without spaces.
struct BuildOptions {
  explicit BuildOptions(const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
      const std::string value = argument.substr(std::min<std::size_t>(2, argument.size()));
      if (argument.starts_with("-D")) {
        const std::size_t equals = value.find('=');
        definitions += "#define " + value.substr(0, equals) + ' ' +
                       (equals == std::string::npos ? "1" : value.substr(equals + 1)) + '\n';
      } else if (!argument.starts_with("-I")) {
        text += ' ' + argument;
      } else if (const int descriptor = open(value.c_str(), O_PATH | O_CLOEXEC); descriptor >= 0) {
        const std::string alias = "/proc/self/fd/" + std::to_string(descriptor);
        folders[alias + '/'] = value + '/';
        text += " -I " + alias;
      }
    }
  }

  std::string text;
  std::string definitions;
  std::map<std::string, std::string> folders;
};

[[noreturn]] void refuse(std::string log, const BuildOptions& options) {
  constexpr std::string_view marker = "ATOMVERIFY_UNAVAILABLE: ";
  if (const std::size_t at = log.find(marker); at != std::string::npos) {
    const std::size_t reason = at + marker.size();
    throw DeviceError{DeviceState::unavailable,
                      log.substr(reason, log.find_first_of("\"\n", reason) - reason)};
  }
  for (const auto& [alias, folder] : options.folders) {
    boost::replace_all(log, alias, folder);
  }
  throw DeviceError{DeviceState::build_failed, log};
}

/// Throws the compiler's log, or that the device is unavailable if the adapter has an
/// `#error "ATOMVERIFY_UNAVAILABLE: why"`.
cl::Program build_program(const cl::Context& context, const std::string& path,
                          const std::vector<std::string>& arguments) {
  const BuildOptions options(arguments);
  std::ostringstream contents;
  contents << std::ifstream(path).rdbuf();
  std::ostringstream source;
  source << options.definitions << "#line 1 " << std::filesystem::path(path).filename() << '\n'
         << boost::replace_first_copy(contents.str(), "\xEF\xBB\xBF", "");
  cl::Program program(context, source.str());
  try {
    program.build(options.text.c_str());
  } catch (const cl::BuildError& error) {
    const auto logs = error.getBuildLog();
    refuse(logs.empty() || logs.front().second.empty()
               ? "error: the driver refused the options" + options.text
               : logs.front().second,
           options);
  }
  return program;
}

class Buffer {
 public:
  template <class T>
  const cl::Buffer& sized_for(const cl::Context& context, Table<T> table) {
    const std::size_t bytes = std::max<std::size_t>(table.size * sizeof(T), 1);
    if (bytes > capacity_) {
      buffer_ = cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
      capacity_ = bytes;
    }
    return buffer_;
  }

  template <class T>
  const cl::Buffer& upload(const cl::Context& context, const cl::CommandQueue& queue,
                           Table<T> table) {
    sized_for(context, table);
    if (table.size > 0) {
      queue.enqueueWriteBuffer(buffer_, CL_FALSE, 0, table.size * sizeof(T), table.data);
    }
    return buffer_;
  }

  template <class T>
  void download(const cl::CommandQueue& queue, Table<T> table) const {
    if (table.size > 0) {
      queue.enqueueReadBuffer(buffer_, CL_FALSE, 0, table.size * sizeof(T), table.data);
    }
  }

 private:
  cl::Buffer buffer_;
  std::size_t capacity_ = 0;
};

class Driver {
 public:
  void open(const DeviceChoice* choice, DeviceInfo* info) {
    device_ = pick_device(choice->device);
    name_ = device_.getInfo<CL_DEVICE_NAME>();
    version_ =
        device_.getInfo<CL_DEVICE_VERSION>() + ", driver " + device_.getInfo<CL_DRIVER_VERSION>();
    source_ = choice->source;
    arguments_ = {is_cpu(device_) ? "-DATOMVERIFY_ON_CPU=1" : "-DATOMVERIFY_ON_CPU=0"};
    if (choice->memory == Memory::shared) {
      arguments_.emplace_back("-DATOMVERIFY_SHARED_MEMORY");
    }
    if (const std::string standard = device_.getInfo<CL_DEVICE_VERSION>().substr(7, 1);
        standard > "1") {
      arguments_.push_back("-cl-std=CL" + standard + ".0");
    }
    arguments_.insert(arguments_.end(), choice->arguments,
                      choice->arguments + choice->argument_count);
    context_ = cl::Context(device_);
    if (choice->memory == Memory::managed || choice->memory == Memory::pinned) {
      allocate_host_visible();
    }
    *info = {name_.c_str(),
             "",
             version_.c_str(),
             {device_.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 256, 32, is_cpu(device_)}};
  }

  void start(DeviceInfo* info, void* context, OfferEntry offer) {
    const cl::Program program = build_program(context_, source_, arguments_);
    queue_ = cl::CommandQueue(context_, device_);
    kernel_ = cl::Kernel(program, "atomverify_kernel");
    tally_kernel_ = cl::Kernel(program, "atomverify_tally_kernel");
    const std::size_t largest = kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
    const std::size_t warp =
        kernel_.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device_);
    workgroup_size_ = std::bit_floor(std::min<std::size_t>(largest, info->shape.workgroup_size));
    if (workgroup_size_ < 16) {
      throw DeviceError{DeviceState::unavailable,
                        name_ + " runs fewer than 16 work-items in a group"};
    }
    info->shape.workgroup_size = static_cast<unsigned>(workgroup_size_);
    info->shape.warp_size = static_cast<unsigned>(
        std::clamp<std::size_t>(std::bit_floor(warp), 4, workgroup_size_ / 4));

    std::vector<cl_uint4> rows(max_entries + 1);
    const Table<cl_uint4> catalog{rows.data(), rows.size()};
    cl::Kernel cataloguer(program, "atomverify_describe_kernel");
    cataloguer.setArg(0, replies_.upload(context_, queue_, catalog));
    cataloguer.setArg(1, static_cast<cl_uint>(rows.size()));
    queue_.enqueueNDRangeKernel(cataloguer, cl::NullRange, 1, 1);
    replies_.download(queue_, catalog);
    queue_.finish();
    for (const cl_uint4& row : rows) {
      const auto& [operation, type, form, line] = row.s;
      const auto value_type = static_cast<ValueType>(type);
      EntryDescription entry{static_cast<Operation>(operation), value_type,
                             static_cast<Form>(form & 0xFF),    static_cast<int>(line),
                             Naming<ValueType>::names.at(type), source_.c_str()};
      entry.order = static_cast<MemoryOrder>(form >> 8);
      if (line != 0) {
        offer(context, &entry, nullptr);
      }
    }
  }

  void launch(const DeviceLaunch* launch) {
    kernel_.setArg(0, threads_.upload(context_, queue_, launch->threads));
    kernel_.setArg(1, calls_.upload(context_, queue_, launch->calls));
    if (host_visible_ != nullptr) {
      std::copy_n(launch->blocks.data, launch->blocks.size, host_visible_);
    } else {
      blocks_.upload(context_, queue_, launch->blocks);
    }
    pass_blocks(kernel_, 2, *launch);
    kernel_.setArg(3, replies_.sized_for(context_, launch->replies));
    kernel_.setArg(4, launch->words_per_workgroup());
    kernel_.setArg(5, launch->storm);
    if (launch->seconds != nullptr) {
      queue_.finish();
    }
    const detail::KernelTimer timer;
    cl::Event run;
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, launch->workgroups * workgroup_size_,
                                workgroup_size_, nullptr, &run);
    if (launch->meanwhile != nullptr) {
      queue_.flush();
      launch->meanwhile(launch->context, host_visible_);
    }
    try {
      if (launch->seconds != nullptr) {
        run.wait();
        timer.report(*launch);
      }
      if (launch->tallies.size > 0) {
        count_outcomes(*launch);
      }
      if (!launch->is_all_counted()) {
        if (host_visible_ == nullptr) {
          blocks_.download(queue_, launch->blocks);
        }
        replies_.download(queue_, launch->replies);
      }
      queue_.finish();
      run.wait();
    } catch (const cl::Error& error) {
      // OpenCL does not tell a kernel's fault from a driver's time-out.
      throw DeviceError{DeviceState::kernel_lost, describe(error)};
    }
    if (host_visible_ != nullptr) {
      std::copy_n(host_visible_, launch->blocks.size, launch->blocks.data);
    }
  }

  static std::string describe(const std::exception& error) {
    const auto* opencl = dynamic_cast<const cl::Error*>(&error);
    return error.what() +
           (opencl != nullptr ? " gave OpenCL error " + std::to_string(opencl->err()) : "");
  }

 private:
  void pass_blocks(cl::Kernel& kernel, cl_uint index, const DeviceLaunch& launch) {
    if (host_visible_ != nullptr) {
      cl::detail::errHandler(clSetKernelArgSVMPointer(kernel(), index, host_visible_),
                             "clSetKernelArgSVMPointer");
    } else {
      kernel.setArg(index, blocks_.sized_for(context_, launch.blocks));
    }
  }

  void count_outcomes(const DeviceLaunch& launch) {
    constexpr std::size_t threads = 16;
    tally_kernel_.setArg(0, tallies_.upload(context_, queue_, launch.tallies));
    tally_kernel_.setArg(1, static_cast<cl_uint>(launch.tallies.size));
    tally_kernel_.setArg(2, instances_.upload(context_, queue_, launch.instances));
    pass_blocks(tally_kernel_, 3, launch);
    tally_kernel_.setArg(4, replies_.sized_for(context_, launch.replies));
    tally_kernel_.setArg(5, counts_.sized_for(context_, launch.counts));
    queue_.enqueueNDRangeKernel(tally_kernel_, cl::NullRange,
                                (launch.tallies.size + threads - 1) / threads * threads, threads);
    counts_.download(queue_, launch.counts);
    queue_.finish();
  }

  /// OpenCL's nearest to managed and pinned memory is fine-grained shared virtual memory.
  void allocate_host_visible() {
    constexpr cl_device_svm_capabilities needed =
        CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS;
    cl_device_svm_capabilities offered = 0;
    if (clGetDeviceInfo(device_(), CL_DEVICE_SVM_CAPABILITIES, sizeof(offered), &offered,
                        nullptr) == CL_SUCCESS &&
        (offered & needed) == needed) {
      host_visible_ = static_cast<Bits*>(clSVMAlloc(
          context_(), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
          max_host_visible_blocks * sizeof(Bits), 0));
    }
    if (host_visible_ == nullptr) {
      throw DeviceError{DeviceState::unavailable,
                        name_ + " has no fine-grained shared virtual memory with atomics"};
    }
  }

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_, tally_kernel_;
  std::string name_, version_, source_;
  std::vector<std::string> arguments_;
  std::size_t workgroup_size_ = 0;
  Buffer threads_, calls_, blocks_, replies_, tallies_, instances_, counts_;
  Bits* host_visible_ = nullptr;
};

}  // namespace
}  // namespace atomverify

ATOMVERIFY_EXPORT_INTERFACE_VERSION

extern "C" [[gnu::visibility("default")]] const atomverify::DeviceModule*
atomverify_device_module() {
  return atomverify::detail::device_module<atomverify::Driver>();
}
