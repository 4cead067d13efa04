#pragma once

#include "launch_handler.hpp"

namespace warpbench {

/// Waits for the wanted launch, and captures it. It only ever reads the program's memory.
class Capturer : public LaunchHandler {
public:
    explicit Capturer(CaptureWish wish) : wish_(std::move(wish)) {}

    bool wants(const std::string& kernel) const override;
    Result<AfterLaunch> before_launch(LaunchCall& call, const HandlerTools& tools) override;

private:
    Result<bool> fits(const LaunchCall& call, cuda::Handle function, const ProgramDriver& driver) const;

    const CaptureWish wish_;
    bool is_done_ = false;
};

}  // namespace warpbench
