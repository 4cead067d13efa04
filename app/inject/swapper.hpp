#pragma once

#include "kernel_timer.hpp"
#include "launch_handler.hpp"

namespace warpbench {

/// Launches Warpbench's build of a kernel in place of the program's. That build is a module of its own, with its own
/// variables, so the program's values are copied to them for each launch, and back after it.
class Swapper : public LaunchHandler {
public:
    Swapper(SwapWish wish, KernelTimer& timer) : wish_(std::move(wish)), timer_(timer) {}

    bool wants(const std::string& kernel) const override;
    Result<AfterLaunch> before_launch(LaunchCall& call, const HandlerTools& tools) override;
    void forget_unloaded_modules() override;

private:
    struct SharedVariable {
        std::string name;
        cuda::Address in_program = 0;
        cuda::Address in_replacement = 0;
        std::uint64_t bytes = 0;
        bool is_constant = false;
        std::string before_launch{};  ///< the value of a `__device__` one
    };

    /// Our build, as it stands in for one function of the program.
    struct Replacement {
        cuda::Handle function = nullptr;
        std::vector<ParameterPlace> parameters{};
        std::vector<SharedVariable> variables{};
        std::set<LaunchShape> admitted{};

        bool has_device_variables() const;
    };

    /// A function of the program that has been launched, with its replacement or the reason why it has none.
    struct KnownFunction {
        std::weak_ptr<const LoadedCubin> cubin;  ///< It expires when the program unloads the function's module.
        Result<Replacement> replacement;
    };

    Result<Replacement> load_replacement(const LaunchCall& call, const ProgramFunction& original,
                                         const Result<std::shared_ptr<const LoadedCubin>>& cubin,
                                         const HandlerTools& tools);
    Result<> share_variables(Replacement& replacement, cuda::Handle module, cuda::Handle program_module,
                             const LoadedCubin& program, const ProgramDriver& driver) const;
    Result<> check_is_the_original(std::string_view code, const MeetingFolder& meeting) const;
    static Result<> copy_back(const std::vector<SharedVariable>& variables, const LaunchCall& call,
                              const ProgramDriver& driver);
    /// Returns the shape with which to launch the replacement. Fails if this call's arguments or shape rule out a swap.
    Result<LaunchShape> shape_for(const LaunchCall& call, const Replacement& replacement) const;
    Result<> admit(const LaunchCall& call, const LaunchShape& shape, Replacement& replacement,
                   const ProgramDriver& driver) const;
    Result<AfterLaunch> swap(LaunchCall& call, const HandlerTools& tools);

    const SwapWish wish_;
    KernelTimer& timer_;
    std::map<cuda::Handle, KnownFunction> functions_;
};

}  // namespace warpbench
