// A stand-in for a user's program, which launches the kernels of a cubin on the stand-in driver.
//
//   fake-program CUBIN STEP...
//
//   launch:SYMBOL:N  launches a kernel on N elements, in blocks of 64
//   inside           makes the output a part of the input's allocation, as tensors share a segment
//   kind:KIND        makes the output pass for "managed", "mapped" or "peer" memory
//   call:FUNCTION    plays back a call, such as cuGraphLaunch
//   size:N           comes first, and gives the arrays N elements in place of 1024
//   print, cat, pause, exit:STATUS, quit (with no exit handlers)
//
// Any other step is printed in brackets.

#include "gpu/device.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <numeric>

namespace warpbench {
namespace {

class FakeProgram {
public:
    FakeProgram(const char* cubin, std::size_t count) : device_(Device::open(driver_, 0).value()) {
        std::ignore = device_.activate();
        driver_.module_load_data(&module_, read_file(cubin).value().c_str());
        std::vector<float> values(count);
        std::iota(values.begin(), values.end(), 0.0F);
        in_ = upload(values);
        out_ = upload(std::vector<float>(count));
        unrelated_ = upload(values);
        rows_ = upload(std::vector{in_, upload(values) + sizeof(float)});
        const float factor = 3;
        driver_.memcpy_to_device(variable("factor"), &factor, sizeof factor);
    }

    void take(std::string_view step) {
        const std::string_view name = before(step, ":");
        const std::string value(after(step, ":"));
        if (name == "launch") {
            launch(std::string(before(value, ":")), parse_number<int>(after(value, ":")).value());
        } else if (name == "inside") {
            out_ = in_ + 2052;
        } else if (name == "kind") {
            stand_in<void(cuda::Address, const char*)>("fakeSetMemoryKind")(out_, value.c_str());
        } else if (name == "call") {
            stand_in<int(const char*)>("fakeCall")(value.c_str());
        } else if (name == "print") {
            std::printf("out %g calls %u\n", read<float>(out_ + sizeof(float)), read<unsigned>(variable("calls")));
        } else if (name == "cat") {
            std::cout << std::cin.rdbuf();
        } else if (name == "pause") {
            std::puts("paused");
            std::fflush(stdout);
            ::sleep(300);
        } else if (name == "exit") {
            std::exit(parse_number<int>(value).value());
        } else if (name == "quit") {
            driver_.context_synchronize();
            std::_Exit(0);
        } else if (name != "size") {
            std::printf("[%s]\n", std::string(step).c_str());
        }
    }

private:
    template <class Function>
    static Function* stand_in(const char* name) {
        return reinterpret_cast<Function*>(::dlsym(::dlopen("libcuda.so.1", RTLD_NOW), name));
    }

    template <class T>
    cuda::Address upload(const std::vector<T>& values) const {
        cuda::Address address = 0;
        driver_.mem_alloc(&address, values.size() * sizeof(T));
        driver_.memcpy_to_device(address, values.data(), values.size() * sizeof(T));
        return address;
    }

    template <class T>
    T read(cuda::Address address) const {
        T value{};
        driver_.memcpy_to_host(&value, address, sizeof value);
        return value;
    }

    cuda::Address variable(const char* name) const {
        cuda::Address address = 0;
        std::size_t bytes = 0;
        driver_.module_get_global(&address, &bytes, module_, name);
        return address;
    }

    void launch(const std::string& symbol, int count) {
        cuda::Handle function = nullptr;
        driver_.module_get_function(&function, module_, symbol.c_str());
        cuda::Address first = contains(symbol, "gathers") ? rows_ : in_;
        if (!driver_.launch(function, static_cast<unsigned>(count + 63) / 64, 64, {&first, &out_, &count}))
            std::exit(98);
    }

    cuda::Driver driver_ = cuda::load_driver().value();
    Device device_;
    cuda::Handle module_ = nullptr;
    cuda::Address in_ = 0;
    cuda::Address out_ = 0;
    cuda::Address unrelated_ = 0;
    cuda::Address rows_ = 0;
};

}  // namespace
}  // namespace warpbench

int main(int argc, char** argv) try {
    using namespace warpbench;
    const std::vector<std::string_view> steps(argv + std::min(argc, 2), argv + argc);
    FakeProgram program(argv[1], parse_number<std::size_t>(after(steps.at(0), "size:")).value_or(1024));
    for (const std::string_view step : steps) program.take(step);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 99;
}
