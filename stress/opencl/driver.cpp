// The OpenCL runtime, as a module of its own so that nothing else needs the ICD loader.

#include <algorithm>
#include <bit>
#include <functional>

#include "atomverify/device/status.hpp"
#include "model/entry.hpp"
#include "model/names.hpp"
#include "opencl/program.hpp"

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
  std::string choices;
  for (int number = 0; const cl::Device& device : devices) {
    const std::string name = device.getInfo<CL_DEVICE_NAME>();
    if (detail::picks_device(wanted, number, name)) {
      return device;
    }
    choices += (number == 0 ? "" : ", ") + std::to_string(number) + ' ' + name;
    ++number;
  }
  throw DeviceError{DeviceState::unavailable,
                    devices.empty() ? "no OpenCL driver offers a device"
                                    : "no device '" + wanted + "'; choose from: " + choices};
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
  void open(const DeviceChoice& choice, DeviceInfo& info) {
    device_ = pick_device(choice.device);
    name_ = device_.getInfo<CL_DEVICE_NAME>();
    version_ =
        device_.getInfo<CL_DEVICE_VERSION>() + ", driver " + device_.getInfo<CL_DRIVER_VERSION>();
    source_ = choice.source;
    arguments_ = {is_cpu(device_) ? "-DATOMVERIFY_ON_CPU=1" : "-DATOMVERIFY_ON_CPU=0"};
    if (choice.memory == Memory::shared) {
      arguments_.emplace_back("-DATOMVERIFY_SHARED_MEMORY");
    }
    if (const std::string standard = device_.getInfo<CL_DEVICE_VERSION>().substr(7, 1);
        standard > "1") {
      arguments_.push_back("-cl-std=CL" + standard + ".0");
    }
    arguments_.insert(arguments_.end(), choice.arguments, choice.arguments + choice.argument_count);
    context_ = cl::Context(device_);
    if (choice.memory == Memory::managed || choice.memory == Memory::pinned) {
      share_memory_with_host();
    }
    info = {name_.c_str(),
            "",
            version_.c_str(),
            {device_.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 256, 32, is_cpu(device_)}};
  }

  void start(DeviceInfo& info, void* context, OfferEntry offer) {
    const cl::Program program = build_program(context_, source_, arguments_);
    queue_ = cl::CommandQueue(context_, device_);
    kernel_ = cl::Kernel(program, "atomverify_kernel");
    const std::size_t largest = kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
    const std::size_t warp =
        kernel_.getWorkGroupInfo<CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE>(device_);
    group_size_ = std::bit_floor(std::min<std::size_t>(largest, info.shape.group_size));
    if (group_size_ < 16) {
      throw DeviceError{DeviceState::unavailable,
                        name_ + " runs fewer than 16 work-items in a group"};
    }
    info.shape.group_size = static_cast<unsigned>(group_size_);
    info.shape.warp_size =
        static_cast<unsigned>(std::clamp<std::size_t>(std::bit_floor(warp), 4, group_size_ / 4));

    std::vector<cl_uint4> rows(max_entries + 1);
    const Table<cl_uint4> catalog{rows.data(), rows.size()};
    cl::Kernel describe(program, "atomverify_describe_kernel");
    describe.setArg(0, replies_.upload(context_, queue_, catalog));
    describe.setArg(1, static_cast<cl_uint>(rows.size()));
    queue_.enqueueNDRangeKernel(describe, cl::NullRange, 1, 1);
    replies_.download(queue_, catalog);
    queue_.finish();
    for (const cl_uint4& row : rows) {
      const auto& [operation, type, form, line] = row.s;
      const auto value_type = static_cast<ValueType>(type);
      const EntryDescription entry{static_cast<Operation>(operation), value_type,
                                   static_cast<Form>(form),           static_cast<int>(line),
                                   Naming<ValueType>::names.at(type), source_.c_str()};
      if (line != 0) {
        offer(context, &entry, nullptr);
      }
    }
  }

  void launch(const DeviceLaunch& launch) {
    kernel_.setArg(0, lanes_.upload(context_, queue_, launch.lanes));
    kernel_.setArg(1, calls_.upload(context_, queue_, launch.calls));
    if (shared_with_host_ != nullptr) {
      std::copy_n(launch.blocks.data, launch.blocks.size, shared_with_host_);
      cl::detail::errHandler(clSetKernelArgSVMPointer(kernel_(), 2, shared_with_host_),
                             "clSetKernelArgSVMPointer");
    } else {
      kernel_.setArg(2, blocks_.upload(context_, queue_, launch.blocks));
    }
    kernel_.setArg(3, replies_.sized_for(context_, launch.replies));
    kernel_.setArg(4, static_cast<cl_uint>(2 * launch.blocks.size / launch.groups));
    kernel_.setArg(5,
                   static_cast<cl_uint>(launch.calls.size / std::max(launch.calls_per_lane, 1U)));
    kernel_.setArg(6, static_cast<cl_uint>(launch.calls_per_lane));
    kernel_.setArg(7, static_cast<cl_uint>(launch.uniform));
    kernel_.setArg(8, static_cast<cl_uint>(launch.spread));
    if (launch.seconds != nullptr) {
      queue_.finish();
    }
    const detail::KernelTimer timer;
    cl::Event run;
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, launch.groups * group_size_, group_size_,
                                nullptr, &run);
    if (launch.meanwhile != nullptr) {
      queue_.flush();
      launch.meanwhile(launch.context, shared_with_host_);
    }
    try {
      if (launch.seconds != nullptr) {
        run.wait();
        timer.report(launch);
      }
      if (shared_with_host_ == nullptr) {
        blocks_.download(queue_, launch.blocks);
      }
      replies_.download(queue_, launch.replies);
      queue_.finish();
      run.wait();
    } catch (const cl::Error& error) {
      // OpenCL does not tell a kernel's fault from a driver's time-out.
      throw DeviceError{DeviceState::kernel_lost, describe(error)};
    }
    if (shared_with_host_ != nullptr) {
      std::copy_n(shared_with_host_, launch.blocks.size, launch.blocks.data);
    }
  }

  static std::string describe(const cl::Error& error) {
    return std::string(error.what()) + " gave OpenCL error " + std::to_string(error.err());
  }

 private:
  /// OpenCL's nearest to managed and pinned memory is fine-grained shared virtual memory.
  void share_memory_with_host() {
    constexpr cl_device_svm_capabilities needed =
        CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS;
    cl_device_svm_capabilities offered = 0;
    if (clGetDeviceInfo(device_(), CL_DEVICE_SVM_CAPABILITIES, sizeof(offered), &offered,
                        nullptr) == CL_SUCCESS &&
        (offered & needed) == needed) {
      shared_with_host_ = static_cast<Bits*>(clSVMAlloc(
          context_(), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
          max_host_visible_blocks * sizeof(Bits), 0));
    }
    if (shared_with_host_ == nullptr) {
      throw DeviceError{DeviceState::unavailable,
                        name_ + " has no fine-grained shared virtual memory with atomics"};
    }
  }

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  std::string name_, version_, source_;
  std::vector<std::string> arguments_;
  std::size_t group_size_ = 0;
  Buffer lanes_, calls_, blocks_, replies_;
  Bits* shared_with_host_ = nullptr;
};

/// Never destroyed: at exit the vendor's library may have gone first.
Driver& the_driver() {
  static Driver& driver = *new Driver;
  return driver;
}

template <class AccessKind>
DeviceStatus with_driver(AccessKind action) {
  return detail::status_of([&] {
    try {
      action(the_driver());
    } catch (const cl::Error& error) {
      throw DeviceError{DeviceState::failed, Driver::describe(error)};
    }
  });
}

}  // namespace
}  // namespace atomverify

extern "C" [[gnu::visibility("default")]] const atomverify::DeviceModule*
atomverify_device_module() {
  using namespace atomverify;
  static const DeviceModule module{
      [](const DeviceChoice* choice, DeviceInfo* info) {
        return with_driver([&](Driver& driver) { driver.open(*choice, *info); });
      },
      [](DeviceInfo* info, void* context, OfferEntry offer) {
        return with_driver([&](Driver& driver) { driver.start(*info, context, offer); });
      },
      [](const DeviceLaunch* launch) {
        return with_driver([&](Driver& driver) { driver.launch(*launch); });
      }};
  return &module;
}
