#include "swapper.hpp"

#include "gpu/launch_limits.hpp"
#include "names/names.hpp"

#include <elf.h>

#include <algorithm>

namespace warpbench {
namespace {

/// Copying a `__device__` variable is safe only while nothing else runs, and the wait for that has this limit.
constexpr std::chrono::seconds time_to_drain{60};

/// The message is a clause that follows "were left as they were, because".
template <class... Args>
tl::unexpected<Error> refuse(fmt::format_string<Args...> format, Args&&... args) {
    return fail(ErrorKind::launch_refused, format, std::forward<Args>(args)...);
}

/// Whether an argument equals a captured one, apart from its pointers.
bool is_like(std::string argument, const Value& captured) {
    for (const Value::Pointer& pointer : captured.pointers) {
        if (pointer.offset + sizeof(cuda::Address) <= argument.size())
            std::memset(&argument[pointer.offset], 0, sizeof(cuda::Address));
    }
    return argument == captured.bytes;
}

bool points_into(std::string_view argument, cuda::Address start, std::uint64_t bytes) {
    for (std::size_t offset = 0; offset + sizeof start <= argument.size(); offset += sizeof start) {
        if (word_at(argument, offset) - start < bytes) return true;
    }
    return false;
}

const CubinSymbol* variable_named(const std::string& name, const std::vector<CubinSymbol>& symbols) {
    const auto found = std::ranges::find_if(symbols, [&name](const CubinSymbol& symbol) {
        return symbol.kind != CubinSymbol::Kind::function && source_name(symbol.name) == name;
    });
    return found != symbols.end() ? &*found : nullptr;
}

/// Checks a variable that our build has and the program lacks, and which therefore gets no value from the program.
/// Fails if it seems to need one, because it looks like a renamed variable or is a constant with no initial value.
Result<> check_is_new(const CubinSymbol& added, const std::vector<CubinSymbol>& ours,
                      const std::vector<CubinSymbol>& programs) {
    const std::string name = source_name(added.name);
    for (const CubinSymbol& theirs : programs) {
        if (theirs.kind == added.kind && theirs.bytes == added.bytes &&
            variable_named(source_name(theirs.name), ours) == nullptr)
            return refuse(
                "this build has {} where the program has {}, and a variable must keep its name to get the program's "
                "value",
                name, source_name(theirs.name));
    }
    if (added.kind == CubinSymbol::Kind::constant_variable && added.starts_as(std::string(added.bytes, '\0')))
        return refuse("the program has no constant {}, so nothing would set it", name);
    return {};
}

}  // namespace

bool Swapper::Replacement::has_device_variables() const {
    return !std::ranges::all_of(variables, &SharedVariable::is_constant);
}

bool Swapper::wants(const std::string& kernel) const {
    return is_the_same_kernel(kernel, wish_.kernel);
}

/// The other replacements stay. Loading them again would take more memory each time, and reset their own variables.
void Swapper::forget_unloaded_modules() {
    std::erase_if(functions_, [](const auto& function) { return function.second.cubin.expired(); });
}

Result<> Swapper::share_variables(Replacement& replacement, cuda::Handle module, cuda::Handle program_module,
                                  const LoadedCubin& program, const ProgramDriver& driver) const {
    const std::vector<CubinSymbol> own_symbols = read_cubin_symbols(wish_.cubin);
    for (const CubinSymbol& ours : own_symbols) {
        if (std::ranges::count(wish_.variables, ours.name) == 0) continue;
        SharedVariable shared{.name = source_name(ours.name),
                              .bytes = ours.bytes,
                              .is_constant = ours.kind == CubinSymbol::Kind::constant_variable};
        const CubinSymbol* theirs = variable_named(shared.name, program.symbols);
        if (theirs == nullptr) {
            WB_CHECK(check_is_new(ours, own_symbols, program.symbols));
            continue;
        }
        if (theirs->bytes != ours.bytes)
            return refuse("the variable {} has {} bytes in the program, and {} in this build", shared.name,
                          theirs->bytes, ours.bytes);
        // Copying the program's value would hide the new initial value, and nothing tells whether the program has set
        // it.
        if (theirs->contents != ours.contents)
            return refuse("this build gives the variable {} a different initial value from the program's", shared.name);
        std::size_t bytes = 0;
        WB_CHECK(
            driver.check(driver.module_get_global(&shared.in_program, &bytes, program_module, theirs->name.c_str()),
                         "the program's " + shared.name + " was not found"));
        WB_CHECK(driver.check(driver.module_get_global(&shared.in_replacement, &bytes, module, ours.name.c_str()),
                              "this build's " + shared.name + " was not found"));
        replacement.variables.push_back(std::move(shared));
    }
    return {};
}

Result<> Swapper::check_is_the_original(std::string_view code, const MeetingFolder& meeting) const {
    if (!wish_.original_code.empty()) {
        if (code == wish_.original_code) return {};
        return refuse(
            "their code is not the captured kernel's: it is another kernel of the same name, or the program has been "
            "rebuilt");
    }
    if (meeting.agrees_on(std::hash<std::string_view>()(code))) return {};
    return refuse("they belong to a different kernel of the same name; swap with a capture to say which one you mean");
}

Result<Swapper::Replacement> Swapper::load_replacement(const LaunchCall& call, const ProgramFunction& original,
                                                       const Result<std::shared_ptr<const LoadedCubin>>& cubin,
                                                       const HandlerTools& tools) {
    const ProgramDriver& driver = tools.driver;
    // The trial before a swap launches PTX, which has neither namesakes nor variables.
    if (wish_.cubin.starts_with(ELFMAG)) {
        WB_CHECK(cubin);
        WB_CHECK(check_is_the_original((*cubin)->function(call.kernel())->contents, tools.reporter.meeting()));
    }

    Replacement replacement{.parameters = driver.parameters_of(original.function)};
    cuda::Handle module = nullptr;
    {
        const LoadedCubins::OwnLoad own_load;
        WB_CHECK(driver.check(driver.module_load_data(&module, wish_.cubin.c_str()),
                              "this build cannot be loaded on the program's GPU"));
        WB_CHECK(driver.check(driver.module_get_function(&replacement.function, module, wish_.replacement.c_str()),
                              "this build's kernel cannot be loaded"));
    }
    if (driver.parameters_of(replacement.function) != replacement.parameters)
        return refuse("the kernel's signature has changed: its parameters differ in size from the program's");
    if (cubin) WB_CHECK(share_variables(replacement, module, original.module, **cubin, driver));
    int carveout = -1;
    driver.function_get_attribute(&carveout, cuda::function_attribute::shared_carveout, original.function);
    if (carveout != -1)
        driver.function_set_attribute(replacement.function, cuda::function_attribute::shared_carveout, carveout);
    return replacement;
}

Result<LaunchShape> Swapper::shape_for(const LaunchCall& call, const Replacement& replacement) const {
    if (!wish_.reshaping && replacement.variables.empty()) return call.shape();
    WB_TRY(arguments, call.arguments(replacement.parameters));
    for (const SharedVariable& variable : replacement.variables) {
        const auto points_to_it = [&variable](const std::string& argument) {
            return points_into(argument, variable.in_program, variable.bytes);
        };
        if (!variable.is_constant && std::ranges::any_of(arguments, points_to_it))
            return refuse("an argument points to the variable {}, of which this build has its own copy", variable.name);
    }
    if (!wish_.reshaping) return call.shape();
    if (call.shape() == wish_.reshaping->from && std::ranges::equal(arguments, wish_.reshaping->arguments, is_like))
        return wish_.reshaping->to;
    return refuse(
        "their shape or arguments differ from the captured launch's, and the new shape applies only to that launch");
}

Result<> Swapper::admit(const LaunchCall& call, const LaunchShape& shape, Replacement& replacement,
                        const ProgramDriver& driver) const {
    if (replacement.admitted.contains(shape)) return {};
    if (wish_.required_block.value_or(shape.block) != shape.block)
        return refuse("this build requires a different block size");
    int index = 0;
    WB_CHECK(driver.check(driver.context_get_device(&index), "the GPU is not known"));
    WB_TRY(device, Device::open(driver, index));
    const Launch launch{wish_.replacement,          shape.grid,     shape.block,
                        shape.dynamic_shared_bytes, call.cluster(), call.is_cooperative()};
    WB_CHECK(admit_launch(device, replacement.function, launch));
    replacement.admitted.insert(shape);
    return {};
}

Result<> Swapper::copy_back(const std::vector<SharedVariable>& variables, const LaunchCall& call,
                            const ProgramDriver& driver) {
    WB_CHECK(driver.wait_for(call.context(), time_to_drain));
    for (const SharedVariable& variable : variables) {
        if (variable.is_constant) continue;
        // The kernel may have written the program's own copy, through a pointer that the program keeps in memory.
        WB_TRY(ours, driver.read(variable.in_replacement, variable.bytes));
        if (ours == variable.before_launch) continue;
        WB_TRY(theirs, driver.read(variable.in_program, variable.bytes));
        if (theirs != variable.before_launch)
            return refuse("the kernel writes {} both by its name and through a pointer", variable.name);
        WB_CHECK(driver.check(
            driver.memcpy_on_stream(variable.in_program, variable.in_replacement, variable.bytes, call.stream()),
            variable.name + " cannot be copied back"));
    }
    return driver.wait_for(call.context(), time_to_drain);
}

Result<AfterLaunch> Swapper::swap(LaunchCall& call, const HandlerTools& tools) {
    const ProgramDriver& driver = tools.driver;
    WB_TRY(original, driver.function_of(call.launched()));
    if (!functions_.contains(original.function)) {
        const auto cubin = tools.cubins.cubin_of(call.context(), original.module, call.kernel());
        functions_.emplace(original.function,
                           KnownFunction{cubin.value_or(nullptr), load_replacement(call, original, cubin, tools)});
    }
    Result<Replacement>& replacement = functions_.at(original.function).replacement;
    WB_CHECK(replacement);
    WB_TRY(shape, shape_for(call, *replacement));
    WB_CHECK(admit(call, shape, *replacement, driver));

    const bool is_exclusive = replacement->has_device_variables();
    if (is_exclusive && !driver.wait_for(call.context(), time_to_drain)) {
        // The refusal is remembered, because each further launch would wait as long.
        replacement = refuse(
            "the kernel uses __device__ variables, and the GPU was not idle within {} s, so they could not be copied",
            time_to_drain.count());
        return fail(replacement.error());
    }
    std::vector<SharedVariable> variables = replacement->variables;
    for (SharedVariable& variable : variables) {
        if (!variable.is_constant) {
            WB_TRY(value, driver.read(variable.in_program, variable.bytes));
            variable.before_launch = std::move(value);
        }
        WB_CHECK(driver.check(
            driver.memcpy_on_stream(variable.in_replacement, variable.in_program, variable.bytes, call.stream()),
            variable.name + " cannot be copied"));
    }
    timer_.note_swapped(call.correlation_id());
    const auto finish = [&call, tools, is_exclusive, variables = std::move(variables)](cuda::Status status) {
        Result<> done = tools.driver.check(status, "a launch of this build failed", ErrorKind::kernel_fault);
        if (done) tools.reporter.note([](LibraryReport& report) { ++report.fitting_launches; });
        if (done && is_exclusive) done = copy_back(variables, call, tools.driver);
        return about("the program's results may be wrong", std::move(done));
    };
    AfterLaunch after{finish, is_exclusive};
    // The call is redirected last, when nothing can fail any more, so that a refused swap leaves the launch as it was.
    call.redirect(replacement->function, shape);
    return after;
}

Result<AfterLaunch> Swapper::before_launch(LaunchCall& call, const HandlerTools& tools) {
    auto swapped = swap(call, tools);
    if (swapped) return swapped;
    tools.reporter.note_passed_over(swapped.error().message);
    return AfterLaunch{};
}

}  // namespace warpbench
